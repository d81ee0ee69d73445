#include "graph/operations/tuned/gpu_matrix.hpp"

#include <algorithm>
#include <cmath>

#include "graph/operations/tuned/gpu_tile.hpp"

namespace pixvet::operations {
namespace {

constexpr int most_matrix_radius = 16;
constexpr int warp = 32;

/// Values are taken from here, which halves every error.
constexpr double mid_gray = 127.5;

/// A byte is read as this many times its value.
constexpr double subnormal = 0x1p-24;

/// Weights times `scale`, as 16-bit floats. They are not negative, and none reaches 65520.
class Halves {
public:
    Halves(const std::vector<float>& exact, double scale) {
        for (const float weight : exact) {
            const int exponent = std::max(std::ilogb(std::max(weight * scale, subnormal)), -14);
            const double fraction = std::round(std::ldexp(weight * scale, 10 - exponent));
            const double value = std::ldexp(fraction, exponent - 10);
            bits_.push_back(((exponent + 14) << 10) + static_cast<int>(fraction));
            total_ += value;
            error_ += mid_gray * std::abs(value / scale - weight);
        }
    }

    double total() const { return total_; }
    /// At most, in code values.
    double error() const { return error_; }

    /// The word with the weights of the pixel that is `offset` from the middle, and of the next.
    std::uint32_t pair(int offset) const { return at(offset) | at(offset + 1) << 16; }

private:
    std::uint32_t at(int offset) const {
        const auto i = offset + std::ssize(bits_) / 2;
        return i >= 0 && i < std::ssize(bits_) ? bits_[i] : 0;
    }

    std::vector<std::uint32_t> bits_;
    double total_ = 0;
    double error_ = 0;
};

/// The weights for both axes. The scale that one gains the other loses, which leaves a choice of roundings.
struct Weights {
    Weights(const WindowSum& filter, double scale)
        : across(filter.across, scale),
          down(filter.down, 1 / (scale * subnormal)),
          sum_scale(scale * subnormal) {}

    /// A sum across is rounded to 11 bits. It is at most `mid_gray`, which `sum_scale` keeps in the binade
    /// below 128 or a lower one.
    double error() const {
        const double rounding = std::exp2(std::ilogb(mid_gray * sum_scale) - 11) / sum_scale;
        return across.error() + down.error() + rounding;
    }

    Halves across;
    Halves down;
    double sum_scale;
};

Weights best_weights(const WindowSum& filter) {
    Weights best(filter, 0x1p15);
    for (int step = 1; step < 64; ++step) {
        const Weights other(filter, 0x1p15 * (1 - step / 256.0));
        if (other.error() < best.error()) best = other;
    }
    return best;
}

/// For each matrix and work-item, the four words of `a` in add_product().
std::vector<std::uint32_t> bands_for(const Halves& weights, bool is_gray) {
    std::vector<std::uint32_t> words;
    for (int band = 0; band < (is_gray ? 8 : 3); ++band) {
        for (int lane = 0; lane < warp; ++lane) {
            const int g = lane / 4;
            const int t = lane % 4;
            // The first pixels that the work-item loads and stores, from the start of the block.
            const int from = is_gray ? band % 4 / 2 * 32 + 8 * t + band % 2 * 4 - 16 : 16 * band + 4 * t - 16;
            const int to = is_gray ? 4 * g + band / 4 * 2 : 2 * g;
            for (const int offset : {0, -1, 2, 1}) words.push_back(weights.pair(from - to + offset));
        }
    }
    return words;
}

/// For each half of 16 rows of results, each step that may reach it and each work-item, the two words of `b`.
std::vector<std::uint32_t> stairs_for(const Halves& weights, int radius) {
    std::vector<std::uint32_t> words;
    for (const int half : {0, 8})
        for (int step = 0; step <= parts(radius, 8); ++step)
            for (int lane = 0; lane < warp; ++lane)
                for (const int offset : {0, 8})
                    words.push_back(
                        weights.pair(16 * step + lane % 4 * 2 + offset - radius - (half + lane / 4)));
    return words;
}

/// For each work-item, what its four sums across start from, and then its four sums down.
std::vector<float> biases_for(const Halves& across) {
    std::vector<float> biases;
    for (int lane = 0; lane < warp; ++lane) {
        biases.insert(biases.end(), 4, static_cast<float>(-mid_gray * subnormal * across.total()));
        biases.insert(biases.end(), 4, 1024 + mid_gray);
    }
    return biases;
}

/// A strip spends its first 32 rows warming up, so it is as tall as leaves the device four rounds of work; or
/// one, if the image is small. `all_rows` are those of all strips together.
int strip_rows(const Hardware& hardware, std::int64_t all_rows) {
    constexpr int resident_warps = 8;
    const int one_round = parts(all_rows, hardware.compute_units * resident_warps);
    return 16 * parts(std::clamp(parts(one_round, 4), std::min(one_round, 64), 512), 16);
}

}  // namespace

bool add_matrix_average(Plan& plan, const Rows& rows, const Kernel& kernel, const WindowSum& filter) {
    const Size radius{radius_of(filter.across), radius_of(filter.down)};
    if (plan.hardware().nvidia_capability < 80 || rows.image.depth != Depth::u8 || !filter.is_average() ||
        filter.keeps_alpha || std::max(radius.width, radius.height) > most_matrix_radius)
        return false;
    // A device's rounding may add 0.1 of a code value. The rest is left for the sums in floats.
    const Weights weights = best_weights(filter);
    if (weights.error() > 0.09) return false;

    const bool is_gray = rows.channels() == 1;
    const int strips = parts(rows.image.size.width, is_gray ? 64 : 32);
    const int height = rows.image.size.height;
    const int tall = strip_rows(plan.hardware(), std::int64_t{strips} * height);
    Pass& pass = launch_on_gpu(plan, rows, kernel, radius, Depth::u8, Depth::u8);
    if (is_stand_in(plan.hardware()))
        pass.bind("exchange",
                  plan.scratch<std::uint32_t>(std::size_t{6} * warp * strips * parts(height, tall)));
    pass.bind("rows", tall)
        .bind("bands", bands_for(weights.across, is_gray))
        .bind("stairs", stairs_for(weights.down, radius.height))
        .bind("biases", biases_for(weights.across))
        .over({strips * warp, parts(height, tall)}, {warp, 1});
    return true;
}

}  // namespace pixvet::operations
