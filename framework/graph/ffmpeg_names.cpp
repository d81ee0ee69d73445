#include "graph/ffmpeg_names.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "support/text.hpp"

namespace pixvet {

std::string filter_in_place_of(const std::string& name) {
    static const std::map<std::string, std::string> filters{{"scale", "resize"},
                                                            {"zscale", "resize"},
                                                            {"gblur", "gaussian"},
                                                            {"boxblur", "box"},
                                                            {"avgblur", "box"},
                                                            {"negate", "invert"},
                                                            {"eq", "brightness_contrast"},
                                                            {"erosion", "erode"},
                                                            {"dilation", "dilate"},
                                                            {"edgedetect", "canny"},
                                                            {"histeq", "equalize"},
                                                            {"convolution", "convolve"},
                                                            {"copy", "null"},
                                                            {"chromakey", "colorkey"},
                                                            {"colorlevels", "levels"},
                                                            {"colorchannelmixer", "color_matrix"},
                                                            {"thumbnail", "fit"}};
    const auto found = filters.find(name);
    return found == filters.end() ? "" : found->second;
}

std::string difference_from_ffmpeg(const std::string& name) {
    static const std::map<std::string, std::string> differences{
        {"unsharp",
         "FFmpeg's unsharp takes two sides and an amount, and this one SIGMA:AMOUNT:THRESHOLD; its 5:5:1.0 "
         "is about unsharp=1:1"},
        {"rotate", "FFmpeg's rotate takes radians, clockwise, and this one degrees, counter-clockwise"},
        {"pad",
         "FFmpeg's pad puts the picture at the top left, and this one in the centre, unless x and y are "
         "given"},
        {"median", "FFmpeg's median takes a radius, and this one a side; its radius=1 is median=3"},
        {"nlmeans", "FFmpeg's nlmeans takes a strength from 1 to 30, and this one a fraction of white"},
        {"blend",
         "FFmpeg's blend has the top layer first, and options such as all_mode; see 'pixvet filters blend'"},
        {"xfade",
         "FFmpeg's xfade runs over time, and this one mixes two pictures at one progress; see 'pixvet "
         "filters xfade'"}};
    const auto found = differences.find(name);
    return found == differences.end() ? "" : found->second;
}

void reject_ffmpeg_values(std::string_view chain, const FilterSyntax& syntax) {
    std::vector<double> values;
    for (const auto& [name, value] : syntax.arguments)
        if (const std::optional<double> number = parse_number<double>(value.text); number && !name)
            values.push_back(*number);
    const auto is_side = [](double value) { return value >= 3 && std::fmod(value, 2) == 1; };
    // Hardly any detail is as strong as such a threshold.
    if (syntax.name.text == "unsharp" && values.size() == 3 && is_side(values[0]) && is_side(values[1]) &&
        values[2] >= 0.3)
        reject(chain, syntax.name, "these look like FFmpeg's values, and here would sharpen nothing",
               "if they are meant, write threshold= before the last");
}

}  // namespace pixvet
