#pragma once

#include <array>
#include <string>
#include <string_view>

#include "support/text.hpp"

// The words by which a kernel's argument is known to be an image's size.

namespace pixvet {

enum class SizePart { width, height, both };

struct SizeWord {
    std::string_view word;
    SizePart part = SizePart::both;
    /// If given, the word is too short to count alone: a lone `h` or `w` is often a strength or a weight.
    std::string_view partner;
    bool is_assumed = true;  ///< by a check with no launch, of a width and a height together
    bool is_filled = true;   ///< in for a kernel file
};

constexpr std::array<SizeWord, 13> size_words{{
    {"width", SizePart::width},
    {"height", SizePart::height},
    {"w", SizePart::width, "h"},
    {"h", SizePart::height, "w"},
    {"cols", SizePart::width},
    {"rows", SizePart::height},
    {.word = "columns", .part = SizePart::width, .is_assumed = false},  // it often counts taps
    {.word = "wd", .part = SizePart::width, .is_filled = false},
    {.word = "ht", .part = SizePart::height, .is_filled = false},
    {.word = "size", .is_assumed = false},
    {.word = "dim", .is_assumed = false},
    {.word = "dims", .is_assumed = false},
    {.word = "resolution", .is_assumed = false},
}};

/// Without case and underscores, so that src_width, srcWidth and SRC_WIDTH are one name.
inline std::string folded_name(std::string_view name) {
    std::string letters = lower_case(name);
    std::erase(letters, '_');
    return letters;
}

}  // namespace pixvet
