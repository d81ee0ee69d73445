#include "image/names.hpp"

#include <fmt/format.h>

#include <array>
#include <pixvet/error.hpp>

#include "image/raster.hpp"
#include "support/text.hpp"

namespace pixvet {

std::vector<PixelType> all_pixel_types() {
    std::vector<PixelType> types;
    for (const Depth depth : {Depth::u8, Depth::u16, Depth::f32})
        for (const Layout layout : {Layout::gray, Layout::gray_alpha, Layout::rgb, Layout::rgba})
            types.push_back({layout, depth});
    return types;
}

std::string to_string(PixelType type) {
    return fmt::format("{}{}{}{}", has_colour(type.layout) ? "rgb" : "r", has_alpha(type.layout) ? "a" : "",
                       8 * channel_bytes(type.depth), type.depth == Depth::f32 ? "f" : "");
}

std::string to_string(Size size) {
    return fmt::format("{}x{}", size.width, size.height);
}

std::string to_string(Alpha alpha) {
    return alpha == Alpha::straight ? "straight" : alpha == Alpha::premultiplied ? "premultiplied" : "data";
}

std::string to_string(const ImageInfo& info) {
    if (info.array)
        return fmt::format("{}[{}]", to_string(info.array->type), fmt::join(shape_of(info), ", "));
    const std::string text = to_string(info.size) + " " + to_string(PixelType{info.layout, info.depth});
    return has_alpha(info.layout) && info.alpha != Alpha::straight ? text + " " + to_string(info.alpha)
                                                                   : text;
}

PixelType parse_pixel_type(std::string_view name) {
    std::vector<std::string> names;
    for (const PixelType type : all_pixel_types())
        if (names.emplace_back(to_string(type)) == lower_case(trim(name))) return type;
    throw InputError(fmt::format("'{}' is no pixel format: {}", name, suggest(name, names, "formats")));
}

FormatChange parse_format_change(std::string_view text) {
    std::string name = lower_case(trim(text));
    if (name == "rgb24") name = "rgb8";  // FFmpeg's name
    if (name.starts_with("gray")) name.replace(0, 4, "r");
    if (name == "r" || name == "ra" || name == "rgb" || name == "rgba")
        return {.layout = parse_pixel_type(name + "8").layout};
    if (name == "8" || name == "16" || name == "32f") return {.depth = parse_pixel_type("r" + name).depth};
    const auto [layout, depth] = parse_pixel_type(name);
    return {layout, depth};
}

}  // namespace pixvet
