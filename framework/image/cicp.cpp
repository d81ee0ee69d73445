#include "image/cicp.hpp"

#include <algorithm>
#include <cmath>

namespace pixvet {
namespace {

constexpr int pq_transfer = 16;
constexpr int hlg_transfer = 18;

/// Table 2.
std::optional<std::array<double, 8>> find_primaries(int code) {
    switch (code) {
        case 1: return srgb_primaries;
        case 4: return {{0.310, 0.316, 0.67, 0.33, 0.21, 0.71, 0.14, 0.08}};
        case 5: return {{0.3127, 0.3290, 0.64, 0.33, 0.29, 0.60, 0.15, 0.06}};
        case 6:
        case 7: return {{0.3127, 0.3290, 0.630, 0.340, 0.310, 0.595, 0.155, 0.070}};
        case 9: return {{0.3127, 0.3290, 0.708, 0.292, 0.170, 0.797, 0.131, 0.046}};
        case 11: return {{0.314, 0.351, 0.680, 0.320, 0.265, 0.690, 0.150, 0.060}};
        case 12: return {{0.3127, 0.3290, 0.680, 0.320, 0.265, 0.690, 0.150, 0.060}};
        case 22: return {{0.3127, 0.3290, 0.630, 0.340, 0.295, 0.605, 0.155, 0.077}};
        default: return std::nullopt;
    }
}

/// Table 3, inverted.
std::optional<std::array<double, 5>> find_transfer(int code) {
    const auto power = [](double exponent) { return std::array{exponent, 1.0, 0.0, 0.0, 0.0}; };
    switch (code) {
        case 1:
        case 6:
        case 14:
        case 15: return {{1 / 0.45, 1 / 1.099, 0.099 / 1.099, 1 / 4.5, 0.081}};
        case 4: return power(2.2);
        case 5: return power(2.8);
        case 8: return {{1, 1, 0, 1, 0}};
        case 13: return {{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045}};
        default: return std::nullopt;
    }
}

/// In candelas a square metre.
double pq_luminance(double signal) {
    const double root = std::pow(signal, 32.0 / 2523);
    return 10000 *
           std::pow(std::max(root - 107.0 / 128, 0.0) / (2413.0 / 128 - 2392.0 / 128 * root), 16384.0 / 2610);
}

double hlg_scene_light(double signal) {
    return signal <= 0.5 ? signal * signal / 3
                         : (std::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
}

}  // namespace

bool is_high_dynamic_range(const CodePoints& points) {
    return points[1] == pq_transfer || points[1] == hlg_transfer;
}

bool is_known(const CodePoints& points) {
    return find_primaries(points[0]) && points[2] == 0 &&
           (find_transfer(points[1]) || is_high_dynamic_range(points));
}

std::array<double, 8> primaries_of(const CodePoints& points) {
    return find_primaries(points[0]).value();
}

double light_of(const CodePoints& points, double signal) {
    if (points[3] == 0) signal = std::clamp((255 * signal - 16) / 219, 0.0, 1.0);
    if (points[1] == pq_transfer) return pq_luminance(signal) / 203;
    if (points[1] == hlg_transfer) return hlg_scene_light(signal) / hlg_scene_light(0.75);
    const auto [g, a, b, c, d] = find_transfer(points[1]).value();
    return signal >= d ? std::pow(a * signal + b, g) : c * signal;
}

std::optional<std::array<double, 5>> parametric_transfer(const CodePoints& points) {
    return points[3] == 0 ? std::nullopt : find_transfer(points[1]);
}

}  // namespace pixvet
