#pragma once

#include <cmath>
#include <pixvet/kit/cube.hpp>
#include <pixvet/plan.hpp>

namespace pixvet::filters {

/// Binds what the kernels of `lut` and `lut3d` take: `table`, `size`, and the `least` and `gain` that turn a
/// colour into a place in it.
inline Pass& bind_table(Pass& pass, const Cube& cube) {
    std::array<float, 4> least{};
    std::array<float, 4> gain{};
    for (int c = 0; c < 3; ++c) {
        least[c] = static_cast<float>(cube.least[c]);
        gain[c] = static_cast<float>((cube.size - 1) / (cube.most[c] - cube.least[c]));
    }
    return pass.bind("table", std::vector<float>(cube.values.begin(), cube.values.end()))
        .bind("size", cube.size)
        .bind("least", least)
        .bind("gain", gain);
}

/// For references: where a value of that channel lies, in entries.
inline double place_in(const Cube& cube, int channel, double value) {
    const double part = (value - cube.least[channel]) / (cube.most[channel] - cube.least[channel]);
    return (part > 0 ? std::min(part, 1.0) : 0) * (cube.size - 1);
}

/// For references: what a 1D table makes of it.
inline double on_curve(const Cube& curves, int channel, double value) {
    const double place = place_in(curves, channel, value);
    const auto entry = [&](double at) { return curves.values[3 * static_cast<int>(at) + channel]; };
    return std::lerp(entry(std::floor(place)), entry(std::ceil(place)), place - std::floor(place));
}

/// Reading, the place, and then the entries, weights and sums on each axis; all on the largest entry.
inline Tolerance table_tolerance(const Cube& cube) {
    double largest = 1;
    for (const double value : cube.values) largest = std::max(largest, std::abs(value));
    return roundings(largest * (7 + 3 * cube.dimensions));
}

}  // namespace pixvet::filters
