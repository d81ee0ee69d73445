#include "graph/kernel_file/size_rule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <pixvet/error.hpp>

#include "graph/expression.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

std::string_view without_name(std::string_view text) {
    static const std::map<std::string_view, std::string_view> named{
        {"ntsc", "720x480"},     {"pal", "720x576"},    {"qcif", "176x144"},  {"cif", "352x288"},
        {"qvga", "320x240"},     {"vga", "640x480"},    {"svga", "800x600"},  {"xga", "1024x768"},
        {"sxga", "1280x1024"},   {"uxga", "1600x1200"}, {"hd480", "852x480"}, {"hd720", "1280x720"},
        {"hd1080", "1920x1080"}, {"2k", "2048x1080"},   {"4k", "4096x2160"},  {"uhd2160", "3840x2160"},
        {"uhd4320", "7680x4320"}};
    const auto at = named.find(text);
    return at == named.end() ? text : at->second;
}

/// An `x` that is no part of `max` or `exp`.
std::size_t find_cross(std::string_view text) {
    std::size_t at = text.find_first_of("xX");
    while (at != std::string_view::npos &&
           (text.substr(0, at).ends_with("ma") || text.substr(at).starts_with("xp")))
        at = text.find_first_of("xX", at + 1);
    return at;
}

}  // namespace

SizeRule::SizeRule(std::string_view text, bool is_range) {
    const std::string_view size = without_name(text);
    const std::size_t cross = find_cross(size);
    is_count_ = cross == std::string_view::npos;
    sides_ = {std::string(trim(size.substr(0, cross))),
              is_count_ ? "1" : std::string(trim(size.substr(cross + 1)))};
    Variables unknown{{"iw", NAN}, {"ih", NAN}};
    if (is_range) unknown.insert({{"ow", NAN}, {"oh", NAN}});
    for (const std::string& side : sides_)
        if (evaluate_expression(side, unknown) <= 0 && side.find_first_of("wh") == std::string::npos)
            throw InputError(fmt::format("'{}' is no side of a size", side));
}

Size SizeRule::apply(Size input, Size output) const {
    const auto length = [&](const std::string& side) {
        const Variables variables{
            {"iw", input.width}, {"ih", input.height}, {"ow", output.width}, {"oh", output.height}};
        const double value =
            std::ceil(evaluate_expression(side, variables) * (1 - 0x1p-48));  // 0.07 * 100 is 7
        if (!(value >= 1 && value <= std::numeric_limits<int>::max()))
            throw InputError(fmt::format("a side would be {:.0f}, and the {}", value,
                                         value > 1 ? "limit is 2147483647" : "least is 1"));
        return static_cast<int>(value);
    };
    return {length(sides_[0]), is_count_ ? 1 : length(sides_[1])};
}

}  // namespace pixvet
