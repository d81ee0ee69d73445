#pragma once

#include <array>
#include <cstdint>
#include <optional>

// The code points of ITU-T H.273 for RGB, as ColourSpace::cicp has them.

namespace pixvet {

using CodePoints = std::array<std::uint8_t, 4>;

/// x and y of white, red, green and blue.
inline constexpr std::array<double, 8> srgb_primaries{0.3127, 0.3290, 0.64, 0.33, 0.30, 0.60, 0.15, 0.06};

/// PQ or HLG.
bool is_high_dynamic_range(const CodePoints& points);

/// The functions below take only code points of which this is true.
bool is_known(const CodePoints& points);

std::array<double, 8> primaries_of(const CodePoints& points);

/// The light of a signal from 0 to 1. It is 1 for white, which for PQ and HLG is BT.2408's reference white.
double light_of(const CodePoints& points, double signal);

/// g, a, b, c and d, if the light is (a x + b)^g from d on, and c x below.
std::optional<std::array<double, 5>> parametric_transfer(const CodePoints& points);

}  // namespace pixvet
