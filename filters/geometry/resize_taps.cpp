#include <algorithm>
#include <cmath>
#include <numbers>

#include "resize_methods.hpp"

namespace pixvet::filters {

namespace {

double lanczos(double x, int lobes) {
    const double angle = std::numbers::pi * x;
    return x == 0 ? 1 : lobes * std::sin(angle) * std::sin(angle / lobes) / (angle * angle);
}

/// Keys's, with a = -0.75.
double cubic(double x) {
    return x < 1 ? (1.25 * x - 2.25) * x * x + 1 : ((-0.75 * x + 3.75) * x - 6) * x + 3;
}

}  // namespace

Taps resize_taps(ResizeMethod method, int sources, Span span, int results) {
    const double ratio = span.length / results;
    const double stretch = method == ResizeMethod::smooth ? std::max(ratio, 1.0) : 1;
    const double reach = [&]() -> double {
        switch (method) {
            case ResizeMethod::smooth: return 3 * stretch;
            case ResizeMethod::nearest: return 0;
            case ResizeMethod::linear: return 1;
            case ResizeMethod::cubic: return 2;
            case ResizeMethod::area: return (ratio + 1) / 2;
            case ResizeMethod::lanczos: return 4;
        }
        return {};
    }();
    const auto weight = [&](double apart) {
        switch (method) {
            case ResizeMethod::smooth: return lanczos(apart / stretch, 3);
            case ResizeMethod::linear: return 1 - apart;
            case ResizeMethod::cubic: return cubic(apart);
            case ResizeMethod::area: return std::min({reach - apart, ratio, 1.0});
            default: return lanczos(apart, 4);
        }
    };
    return {results, [&](int i, const Taps::Add& add) {
                const double centre = span.start + (i + 0.5) * ratio - 0.5;
                // Right between two places, it takes the later.
                if (method == ResizeMethod::nearest)
                    return add(std::min(static_cast<int>(centre + 0.5 + 1e-7), sources - 1), 1);
                for (auto place = static_cast<int>(std::ceil(centre - reach)); place <= centre + reach;
                     ++place)
                    add(std::clamp(place, 0, sources - 1), weight(std::abs(place - centre)));
            }};
}

}  // namespace pixvet::filters
