#pragma once

#include "image/raster.hpp"
#include "support/any_of.hpp"

namespace pixvet {

/// What must be done to stored pixels to show them. The values are EXIF's.
enum class Orientation {
    upright = 1,
    mirror_x = 2,
    turn_half = 3,
    mirror_y = 4,
    transpose = 5,
    turn_clockwise = 6,
    transverse = 7,
    turn_counter_clockwise = 8,
};

constexpr bool swaps_sides(Orientation orientation) {
    using enum Orientation;
    return is_any_of(orientation, transpose, turn_clockwise, transverse, turn_counter_clockwise);
}

/// Upright for a value that is none of EXIF's.
constexpr Orientation orientation_from(unsigned code) {
    return code >= 1 && code <= 8 ? static_cast<Orientation>(code) : Orientation::upright;
}

/// Fills `shown`, which is as large as `stored`.
void make_upright(const Raster& stored, Orientation orientation, std::span<std::byte> shown);

}  // namespace pixvet
