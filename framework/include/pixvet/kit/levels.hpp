#pragma once

#include <pixvet/plan.hpp>

// For a filter that counts or compares whole levels, as a histogram does, with <pixvet/levels.h>. A level is
// a code value. For floats, it is one of 65536 steps from black to white.

namespace pixvet {

constexpr int top_level(Depth depth) {
    return depth == Depth::u8 ? 255 : 65535;
}

/// Those of R, G, B and A for luma_of(), with 15 binary places.
constexpr std::array<int, 4> luma_weights(Layout layout) {
    return has_colour(layout) ? std::array{9798, 19235, 3735, 0} : std::array{1 << 15, 0, 0, 0};
}

/// Binds the `scale` and `top` of level_of().
PIXVET_API Pass& bind_scale(Pass& pass, Depth depth);

/// Binds the LEVEL_PARAMETERS of luma_level().
PIXVET_API Pass& bind_levels(Pass& pass, const ImageInfo& info);

}  // namespace pixvet
