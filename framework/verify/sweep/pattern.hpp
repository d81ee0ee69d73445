#pragma once

#include <string_view>

namespace pixvet {

/// What the wrong pixels of a filter have in common.
enum class Pattern {
    border,
    half_pixel,
    transposed,
    channels_swapped,
    scaled_255,
    nan,
    unwritten,
    group_size
};

/// Such as "half-pixel". Names are stable.
std::string_view name_of(Pattern pattern);

/// What was seen, and its usual causes.
std::string_view summary_of(Pattern pattern);
std::string_view advice_on(Pattern pattern);

}  // namespace pixvet
