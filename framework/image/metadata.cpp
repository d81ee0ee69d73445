#include "image/metadata.hpp"

#include <cmath>

namespace pixvet {
namespace {

constexpr double inches_a_metre = 1000 / 25.4;

}  // namespace

std::optional<Resolution> resolution_from(double x, double y, double inches) {
    const auto is_plausible = [](double value) { return value >= 0.01 && value <= 5e7; };
    const Resolution resolution{x / inches, y / inches};
    if (!is_plausible(resolution.x) || !is_plausible(resolution.y)) return std::nullopt;
    return resolution;
}

std::uint32_t pixels_a_metre(double pixels_an_inch) {
    return std::max(1L, std::lround(pixels_an_inch * inches_a_metre));
}

std::optional<Resolution> resolution_from_metres(std::int64_t x, std::int64_t y) {
    const auto an_inch = [](std::int64_t a_metre) {
        const double exact = a_metre / inches_a_metre;
        return exact > 1 && pixels_a_metre(std::round(exact)) == a_metre ? std::round(exact) : exact;
    };
    return resolution_from(an_inch(x), an_inch(y), 1);
}

}  // namespace pixvet
