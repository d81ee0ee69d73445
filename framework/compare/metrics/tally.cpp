#include "compare/metrics/tally.hpp"

#include <algorithm>
#include <bitset>
#include <climits>

#include "support/bands.hpp"

namespace pixvet {
namespace {

/// Of some rows.
struct RowSums {
    std::int64_t differing = 0;
    std::int64_t beyond = 0;
    std::int64_t not_finite = 0;
    std::int64_t alpha_beyond = 0;
    std::bitset<max_bands> bands_beyond;  // unless it is an image
    double total = 0;
    double squares = 0;
    double most = 0;
    Region worst;
    int left = INT_MAX;
    int top = INT_MAX;
    int right = 0;
    int bottom = 0;

    /// `other` is further down.
    void add(const RowSums& other) {
        differing += other.differing;
        beyond += other.beyond;
        not_finite += other.not_finite;
        alpha_beyond += other.alpha_beyond;
        bands_beyond |= other.bands_beyond;
        total += other.total;
        squares += other.squares;
        if (other.most > most) worst = other.worst;
        most = std::max(most, other.most);
        left = std::min(left, other.left);
        top = std::min(top, other.top);
        right = std::max(right, other.right);
        bottom = std::max(bottom, other.bottom);
    }
};

template <class T, class Count>
RowSums sum_row(const ImagePair& pair, Count channels, int y, double allowed) {
    using Distance = decltype(distance(T{}, T{}));
    using Sum = std::conditional_t<std::is_integral_v<Distance>, std::int64_t, double>;
    const T* one = samples<T>(pair.expected(), y);
    const T* other = samples<T>(pair.actual(), y);
    RowSums sums;
    Sum total = 0;
    Sum squares = 0;
    for (int x = 0, width = pair.info().size.width; x < width; ++x, one += channels, other += channels) {
        Distance worst = 0;
        Distance last = 0;
        for (int c = 0; c < channels; ++c) {
            last = distance(one[c], other[c]);
            worst = std::max(worst, last);
            total += last;
            if constexpr (std::is_same_v<Count, int>)
                if (last > allowed) sums.bands_beyond.set(c);
            squares += static_cast<Sum>(last) * last;
        }
        if (worst == 0) continue;
        ++sums.differing;
        const bool is_beyond = worst > allowed && !pair.is_excused(x, y);
        sums.beyond += is_beyond ? 1 : 0;
        sums.alpha_beyond += is_beyond && (channels == 2 || channels == 4) && last > allowed ? 1 : 0;
        sums.not_finite += std::isinf(worst) ? 1 : 0;
        sums.left = std::min(sums.left, x);
        sums.right = x + 1;
        if (worst <= sums.most) continue;
        sums.most = worst;
        sums.worst = {x, y, 1, 1};
    }
    if (sums.differing == 0) return sums;
    sums.total = static_cast<double>(total);
    sums.squares = static_cast<double>(squares);
    sums.top = y;
    sums.bottom = y + 1;
    return sums;
}

/// White, or if that is larger, the magnitude that nine in ten of the expected pixels stay within. So a few
/// hot ones do not raise it.
double peak_of(const ImagePair& pair) {
    const RasterInfo& info = pair.info();
    if (info.depth() != Depth::f32) return white(info.depth());
    std::vector<double> above_white;
    with_sample_type(info.type, [&]<class T>(T) {
        for (int y = 0; y < info.size.height; ++y) {
            const T* sample = samples<T>(pair.expected(), y);
            for (int x = 0; x < info.size.width; ++x) {
                double most = 0;
                for (int c = 0; c < info.bands; ++c)
                    most = std::max(most, std::abs(static_cast<double>(*sample++)));
                if (most > 1 && std::isfinite(most) && !pair.is_ignored(x, y)) above_white.push_back(most);
            }
        }
    });
    const std::int64_t brighter = std::min((pair.compared_pixels() + 9) / 10, pair.compared_pixels() - 1);
    if (brighter >= std::ssize(above_white)) return 1;
    std::ranges::nth_element(above_white, above_white.begin() + brighter, std::greater());
    return above_white[brighter];
}

void describe_worst(const ImagePair& pair, Metrics& metrics) {
    const int bands = pair.info().bands;
    with_sample_type(pair.info().type, [&]<class T>(T) {
        const std::ptrdiff_t at = std::ptrdiff_t{metrics.worst.x} * bands;
        const T* one = samples<T>(pair.expected(), metrics.worst.y) + at;
        const T* other = samples<T>(pair.actual(), metrics.worst.y) + at;
        for (int c = 0; c < bands; ++c) {
            metrics.worst_expected.push_back(static_cast<double>(one[c]));
            metrics.worst_actual.push_back(static_cast<double>(other[c]));
            if (metrics.worst_band == 0 && distance(one[c], other[c]) == metrics.max_diff)
                metrics.worst_band = c + 1;
        }
    });
}

}  // namespace

Tally tally_differences(const ImagePair& pair, double allowed) {
    const RasterInfo& info = pair.info();
    RowSums all;
    for (const RowSums& band : map_bands(info.size.height, [&](int top, int bottom) {
             RowSums sums;
             for (int y = top; y < bottom; ++y)
                 if (!pair.has_same_row(y))
                     sums.add(with_raster_type(info, [&]<class T>(T, auto channels) {
                         return sum_row<T>(pair, channels, y, allowed);
                     }));
             return sums;
         }))
        all.add(band);

    Metrics metrics{
        .compared_as = info.bands <= 4 ? info.image() : ImageInfo{info.size, Layout::gray, info.depth()},
        .pixel = name_of_pixel(info),
        .pixels = pair.compared_pixels(),
        .differing_pixels = all.differing,
        .pixels_beyond = all.beyond,
        .max_diff = all.most,
        .psnr = HUGE_VAL};
    if (all.differing > 0) {
        const double values = static_cast<double>(metrics.pixels) * info.bands;
        metrics.mean_diff = all.total / values;
        metrics.psnr = 20 * std::log10(peak_of(pair) / std::sqrt(all.squares / values));
        metrics.box = {all.left, all.top, all.right - all.left, all.bottom - all.top};
        metrics.worst = all.worst;
        describe_worst(pair, metrics);
    }
    Tally tally{metrics, all.not_finite, all.alpha_beyond};
    for (int band = 0; band < info.bands; ++band)
        if (all.bands_beyond[band]) tally.bands_beyond.push_back(band + 1);
    return tally;
}

}  // namespace pixvet
