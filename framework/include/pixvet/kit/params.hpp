#pragma once

#include <charconv>
#include <pixvet/filter.hpp>

// For a declaration's parameters and outputs, and for the texts that are made of their values.

namespace pixvet {

/// The longest side that a parameter may ask for.
constexpr int longest_side = 65535;

/// The farthest that a parameter may place something.
constexpr int farthest = 1'000'000;

/// A size or a position in pixels, which a chain may give as one of FFmpeg's expressions, such as `iw/2`.
/// Other expressions know one that is named `width` or `height` as `ow` or `oh`, and any other by its name.
struct LengthParam : Param<int> {
    LengthParam(Filter* owner, const std::string& param_name, int initial, Limits range, std::string meaning)
        : Param(owner, param_name, initial, range, std::move(meaning)) {
        variable = param_name == "width" ? "ow" : param_name == "height" ? "oh" : param_name;
    }
};

/// Like `first`. It declines a `second` of another size.
PIXVET_API OutputRule like_both(const ReadOnlyImage& first, const ReadOnlyImage& second);

/// Like `input`, with the sides that are given and not 0.
PIXVET_API OutputRule sized(const ReadOnlyImage& input, const Param<int>& width, const Param<int>& height);

/// A list that must have one of these lengths. Throws InputError.
PIXVET_API std::vector<double> list_of(const Stage& stage, const Param<std::vector<double>>& param,
                                       const std::vector<std::size_t>& lengths);

/// The value of a choice, as a chain spells it.
template <class Enum>
    requires std::is_enum_v<Enum>
const std::string& choice_name(const Stage& stage, const Param<Enum>& param) {
    return param.choices.at(static_cast<std::size_t>(stage[param]));
}

/// Joins strings, numbers and sizes, for Plan::run() or a message: `concat("gaussian=", sigma)`. A number
/// keeps all its digits, in any locale.
template <class... Parts>
std::string concat(const Parts&... parts) {
    const auto text_of = []<class Part>(const Part& part) -> std::string {
        if constexpr (std::is_same_v<Part, Size>) {
            return std::to_string(part.width) + "x" + std::to_string(part.height);
        } else if constexpr (std::is_arithmetic_v<Part> && !std::is_same_v<Part, char>) {
            std::array<char, 64> digits{};
            return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), part).ptr};
        } else {
            return std::string{part};
        }
    };
    std::string text;
    ((text += text_of(parts)), ...);
    return text;
}

}  // namespace pixvet
