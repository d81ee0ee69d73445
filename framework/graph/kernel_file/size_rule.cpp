#include "graph/kernel_file/size_rule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <pixvet/error.hpp>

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

}  // namespace

SizeRule::SizeRule(std::string_view text, bool is_range) {
    std::vector<std::string_view> sides = split(without_name(text), "xX");
    is_count_ = sides.size() == 1;
    if (is_count_) sides.emplace_back("1");
    if (sides.size() != 2) throw InputError(fmt::format("'{}' is no size", text));
    sides_ = {parse_side(sides[0], is_range), parse_side(sides[1], is_range)};
}

SizeRule::Side SizeRule::parse_side(std::string_view text, bool is_range) {
    constexpr std::array<std::string_view, 4> bases{"iw", "ih", "ow", "oh"};
    const auto number = [&](std::string_view digits) {
        const int value = parse_number<int>(digits).value_or(0);
        if (value < 1) throw InputError(fmt::format("'{}' is no side of a size", text));
        return value;
    };
    const std::size_t slash = text.find('/');
    Side side{.over = slash == std::string_view::npos ? 1 : number(trim(text.substr(slash + 1)))};
    const auto* const end = is_range ? bases.end() : bases.end() - 2;
    for (const std::string_view factor : split(text.substr(0, slash), "*")) {
        if (const auto* const base = std::find(bases.begin(), end, trim(factor)); base != end)
            side.bases.push_back(static_cast<int>(base - bases.begin()));
        else
            side.numbers.push_back(number(trim(factor)));
    }
    if (side.bases.empty() && side.numbers.empty())
        throw InputError(fmt::format("'{}' is no side of a size", text));
    return side;
}

Size SizeRule::apply(Size input, Size output) const {
    const std::array bases{input.width, input.height, output.width, output.height};
    const auto length = [&](const Side& side) {
        double product = 1;  // exact up to 2^53, and it cannot wrap
        for (const int base : side.bases) product *= bases[base];
        for (const int number : side.numbers) product *= number;
        const double value = std::ceil(product / side.over);
        if (value > std::numeric_limits<int>::max())
            throw InputError(fmt::format("a side would be {:.0f}, and the limit is 2147483647", value));
        return static_cast<int>(value);
    };
    return {length(sides_[0]), length(sides_[1])};
}

}  // namespace pixvet
