#pragma once

#include <pixvet/image.hpp>

namespace pixvet {

/// What must be done to stored pixels to show them. The values are EXIF's.
enum class Orientation {
    upright = 1,
    mirror_x,
    turn_half,
    mirror_y,
    transpose,
    turn_clockwise,
    transverse,
    turn_counter_clockwise,
};

constexpr bool swaps_sides(Orientation orientation) {
    return orientation >= Orientation::transpose;
}

/// Upright for a value that is none of EXIF's.
constexpr Orientation orientation_from(unsigned code) {
    return code >= 1 && code <= 8 ? static_cast<Orientation>(code) : Orientation::upright;
}

Image make_upright(Image stored, Orientation orientation);

}  // namespace pixvet
