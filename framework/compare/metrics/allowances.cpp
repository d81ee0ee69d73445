#include "compare/metrics/allowances.hpp"

#include "compare/metrics/pair.hpp"
#include "support/parallel.hpp"

namespace pixvet {
namespace {

template <class T>
double range_around(const Raster& raster, const std::vector<std::uint8_t>* ignored, int x, int y,
                    int channel) {
    const RasterInfo& info = raster.info();
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    for (int row = std::max(y - 1, 0); row <= std::min(y + 1, info.size.height - 1); ++row) {
        for (std::ptrdiff_t column = std::max(x - 1, 0); column <= std::min(x + 1, info.size.width - 1);
             ++column) {
            const auto value = static_cast<double>(samples<T>(raster, row)[column * info.bands + channel]);
            if (!std::isfinite(value) ||
                (ignored != nullptr && (*ignored)[std::ptrdiff_t{row} * info.size.width + column] != 0))
                continue;
            least = std::min(least, value);
            most = std::max(most, value);
        }
    }
    return most - least;
}

/// An edge that has moved by less than a pixel is in both images, though a thin one may be fainter in one.
/// Noise on a flat area is in one only.
double edge_contrast(double one, double other) {
    return std::min(std::max(one, other), 3 * std::min(one, other));
}

}  // namespace

bool has_allowances(const Thresholds& limits) {
    return limits.max_relative || limits.max_ulps || limits.max_edge_diff;
}

std::vector<std::uint8_t> mark_allowed(const Raster& expected, const Raster& actual, const Thresholds& limits,
                                       const std::vector<std::uint8_t>* ignored) {
    const RasterInfo& info = expected.info();
    std::vector<std::uint8_t> marks(static_cast<std::size_t>(info.size.width) * info.size.height, 1);
    with_sample_type(info.type, [&]<class T>(T) {
        in_parallel(info.size.height, [&](int y) {
            const T* one = samples<T>(expected, y);
            const T* other = samples<T>(actual, y);
            for (int x = 0; x < info.size.width; ++x) {
                for (int c = 0; c < info.bands; ++c, ++one, ++other) {
                    if (is_allowed(*one, *other, limits)) continue;
                    if (limits.max_edge_diff &&
                        distance(*one, *other) <=
                            *limits.max_edge_diff * edge_contrast(range_around<T>(expected, ignored, x, y, c),
                                                                  range_around<T>(actual, ignored, x, y, c)))
                        continue;
                    marks[static_cast<std::size_t>(y) * info.size.width + x] = 0;
                }
            }
        });
    });
    return marks;
}

}  // namespace pixvet
