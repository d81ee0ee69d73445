#include "compare/metrics/ssim.hpp"

#include <algorithm>
#include <array>

#include "compare/metrics/vectorised.hpp"
#include "support/bands.hpp"

namespace pixvet {
namespace {

constexpr int window_side = 7;

struct Mean {
    double total = 0;
    double count = 0;

    void add(const Mean& other) {
        total += other.total;
        count += other.count;
    }
};

struct Means {
    Mean all;
    Mean compared;
};

/// Finds the similarity of each channel in one row of windows after another.
template <class T>
class Windows {
public:
    Windows(const ImagePair& pair, Size window)
        : pair_(pair),
          window_(window),
          channels_(pair.info().bands),
          values_(static_cast<std::size_t>(pair.info().size.width - window.width + 1) * channels_) {
        for (std::vector<Sum>& sums : columns_) sums.resize(pair.info().row_bytes() / sizeof(T));
        for (std::vector<Sum>& sums : windows_) sums.resize(values_.size());
    }

    PIXVET_VECTORISED const std::vector<double>& at_row(int top) {
        bool is_same = true;
        for (int y = top; y < top + window_.height; ++y) is_same = is_same && pair_.has_same_row(y);
        if (is_same && std::is_integral_v<T>) {
            std::ranges::fill(values_, 1);
        } else {
            sum_columns(top);
            sum_windows();
            find_values();
        }
        return values_;
    }

private:
    using Sum = std::conditional_t<sizeof(T) == 1, std::int32_t, double>;
    /// Of x, y, x² + y² and xy.
    using Sums = std::array<std::vector<Sum>, 4>;

    void sum_columns(int top) {
        for (std::vector<Sum>& sums : columns_) std::ranges::fill(sums, 0);
        for (int row = top; row < top + window_.height; ++row)
            add_row(samples<T>(pair_.expected(), row), samples<T>(pair_.actual(), row), columns_[0].data(),
                    columns_[1].data(), columns_[2].data(), columns_[3].data(), columns_[0].size());
    }

    static void add_row(const T* one, const T* other, Sum* __restrict xs, Sum* __restrict ys,
                        Sum* __restrict squares, Sum* __restrict products, std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) {
            const Sum x = one[i];
            const Sum y = other[i];
            xs[i] += x;
            ys[i] += y;
            squares[i] += x * x + y * y;
            products[i] += x * y;
        }
    }

    void sum_windows() {
        for (std::size_t k = 0; k < windows_.size(); ++k) {
            std::vector<Sum>& sums = windows_[k];
            std::copy_n(columns_[k].begin(), sums.size(), sums.begin());
            for (int x = 1; x < window_.width; ++x)
                std::transform(sums.begin(), sums.end(), columns_[k].begin() + x * channels_, sums.begin(),
                               std::plus());
        }
    }

    /// Wang, Bovik, Sheikh and Simoncelli's formula, with both of its fractions multiplied out.
    void find_values() {
        const double n = window_.width * window_.height;
        const double range = white(pair_.info().depth());
        const double c1 = std::pow(0.01 * range * n, 2);
        const double c2 = std::pow(0.03 * range, 2) * n * std::max(n - 1, 1.0);
        for (std::size_t i = 0; i < values_.size(); ++i) {
            const double x = windows_[0][i];
            const double y = windows_[1][i];
            const double means = x * x + y * y;
            values_[i] = (2 * x * y + c1) * (2 * (n * windows_[3][i] - x * y) + c2) /
                         ((means + c1) * (n * windows_[2][i] - means + c2));
        }
    }

    const ImagePair& pair_;
    Size window_;
    int channels_;
    Sums columns_;
    Sums windows_;
    std::vector<double> values_;
};

template <class T, int Channels>
Means sum_band(const ImagePair& pair, Size window, int top, int bottom) {
    Windows<T> windows(pair, window);
    Means means;
    for (int y = top; y < bottom; ++y) {
        const std::vector<double>& values = windows.at_row(y);
        for (int x = 0, count = static_cast<int>(values.size()) / Channels; x < count; ++x) {
            Mean pixel{.count = Channels};
            for (int c = 0; c < Channels; ++c) pixel.total += values[x * Channels + c];
            if (!std::isfinite(pixel.total)) continue;
            means.all.add(pixel);
            if (!pair.is_ignored(x + window.width / 2, y + window.height / 2)) means.compared.add(pixel);
        }
    }
    return means;
}

}  // namespace

double mean_ssim(const ImagePair& pair) {
    const auto [width, height] = pair.info().size;
    const Size window{std::min(width, window_side), std::min(height, window_side)};
    Means means;
    for (const Means& band : map_bands(height - window.height + 1, [&](int top, int bottom) {
             return with_pixel_type(pair.info(), [&]<class T>(T, auto channels) {
                 return sum_band<T, channels>(pair, window, top, bottom);
             });
         })) {
        means.all.add(band.all);
        means.compared.add(band.compared);
    }
    const Mean& mean = means.compared.count > 0 ? means.compared : means.all;
    return mean.count > 0 ? mean.total / mean.count : NAN;
}

}  // namespace pixvet
