#include "compare/metrics/tally.hpp"

#include <algorithm>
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

template <class T, int Channels>
RowSums sum_row(const ImagePair& pair, int y, double allowed) {
    using Distance = decltype(distance(T{}, T{}));
    using Sum = std::conditional_t<std::is_integral_v<T>, std::int64_t, double>;
    const T* one = samples<T>(pair.expected(), y);
    const T* other = samples<T>(pair.actual(), y);
    RowSums sums;
    Sum total = 0;
    Sum squares = 0;
    for (int x = 0, width = pair.info().size.width; x < width; ++x, one += Channels, other += Channels) {
        Distance worst = 0;
        Distance last = 0;
        for (int c = 0; c < Channels; ++c) {
            last = distance(one[c], other[c]);
            worst = std::max(worst, last);
            total += last;
            squares += static_cast<Sum>(last) * last;
        }
        if (worst == 0) continue;
        ++sums.differing;
        sums.beyond += worst > allowed ? 1 : 0;
        sums.alpha_beyond += Channels % 2 == 0 && last > allowed ? 1 : 0;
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

/// White, or the image's largest finite value that is compared if that is larger.
double peak_of(const Image& image, const ImagePair& pair) {
    double peak = white(pair.info().depth);
    if (pair.info().depth != Depth::f32) return peak;
    const int channels = channel_count(pair.info().layout);
    for (int y = 0; y < pair.info().size.height; ++y) {
        const float* values = samples<float>(image, y);
        for (int i = 0; i < pair.info().size.width * channels; ++i)
            if (values[i] > peak && std::isfinite(values[i]) && !pair.is_ignored(i / channels, y))
                peak = values[i];
    }
    return peak;
}

std::vector<double> values_at(const Image& image, const Region& at) {
    return with_pixel_type(image.info(), [&]<class T>(T, int channels) {
        const T* pixel = samples<T>(image, at.y) + std::ptrdiff_t{at.x} * channels;
        return std::vector<double>(pixel, pixel + channels);
    });
}

}  // namespace

Tally tally_differences(const ImagePair& pair, double allowed) {
    const ImageInfo& info = pair.info();
    RowSums all;
    for (const RowSums& band : map_bands(info.size.height, [&](int top, int bottom) {
             RowSums sums;
             for (int y = top; y < bottom; ++y)
                 if (!pair.has_same_row(y))
                     sums.add(with_pixel_type(info, [&]<class T>(T, auto channels) {
                         return sum_row<T, channels>(pair, y, allowed);
                     }));
             return sums;
         }))
        all.add(band);

    Metrics metrics{.compared_as = info,
                    .pixels = pair.compared_pixels(),
                    .differing_pixels = all.differing,
                    .pixels_beyond = all.beyond,
                    .max_diff = all.most,
                    .psnr = HUGE_VAL};
    double psnr_of_expected = HUGE_VAL;
    if (all.differing > 0) {
        const double values = static_cast<double>(metrics.pixels) * channel_count(info.layout);
        metrics.mean_diff = all.total / values;
        const auto psnr = [&](const Image& image) {
            return 20 * std::log10(peak_of(image, pair) / std::sqrt(all.squares / values));
        };
        psnr_of_expected = psnr(pair.expected());
        metrics.psnr = std::max(psnr_of_expected, psnr(pair.actual()));
        metrics.box = {all.left, all.top, all.right - all.left, all.bottom - all.top};
        metrics.worst = all.worst;
        metrics.worst_expected = values_at(pair.expected(), all.worst);
        metrics.worst_actual = values_at(pair.actual(), all.worst);
    }
    return {metrics, all.not_finite, all.alpha_beyond, psnr_of_expected};
}

}  // namespace pixvet
