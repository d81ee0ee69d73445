#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "graph/operations/tuned/gpu.hpp"
#include "graph/operations/tuned/gpu_box.hpp"
#include "graph/operations/tuned/gpu_matrix.hpp"
#include "graph/operations/tuned/gpu_tile.hpp"

namespace pixvet::operations {
namespace {

/// Beyond this, a window no longer fits the registers.
constexpr int most_gpu_radius = 20;

/// Beyond this, the halo costs more than a second trip through memory.
constexpr int most_radius_in_one_pass = 3;

/// From here on, tensor cores are faster than tiles.
constexpr int least_matrix_radius = 3;

/// From here on, tensor cores do not serve, and running sums are faster than tiles.
constexpr int least_box_radius = 17;

/// The RESULT of kernels/tuned/gpu_separable.cl.
enum class Result { average = 0, saturated = 1, absolute = 2, magnitude = 3, biased = 4 };

/// One launch. The weights down also scale from the code values of `from` to those of `to`.
struct Sums {
    std::vector<float> across{1};
    std::vector<float> down{1};
    Result result = Result::average;
    bool keeps_alpha = false;
    Depth from = Depth::u8;
    Depth to = Depth::u8;
    bool may_pair = false;
};

/// The kernel's tables.
struct Tables {
    std::vector<float> weights;
    std::vector<std::uint32_t> pairs;
};

double gain_of(const std::vector<float>& weights) {
    return std::accumulate(weights.begin(), weights.end(), 0.0,
                           [](double sum, float w) { return sum + std::abs(w); });
}

/// Weights as shorts, whose sums of bytes span less than 8 + `bits` bits.
struct Shorts {
    Shorts(const std::vector<float>& exact, int bits) {
        const double gain = gain_of(exact);
        unit = gain > 0 ? std::exp2(std::ceil(std::log2(gain * 0.999)) - bits) : 1;
        if (std::ranges::any_of(exact, [&](float w) { return std::abs(w) / unit > 32767; })) unit *= 2;
        double over = 0;
        double under = 0;
        for (const float weight : exact) {
            values.push_back(static_cast<int>(std::lround(weight / unit)));
            const double excess = values.back() * unit - weight;
            (excess > 0 ? over : under) += std::abs(excess);
            start -= 255.0 * std::min(values.back(), 0);
        }
        error = 255 * std::max(over, under);
    }

    std::vector<int> values;
    double unit = 1;
    double start = 0x1p23;  ///< which no sum takes below 2^23
    double error = 0;       ///< at most, in code values
};

void add_float_set(Tables& tables, const std::vector<float>& across, const std::vector<float>& down) {
    tables.weights.insert(tables.weights.end(), across.begin(), across.end());
    tables.weights.insert(tables.weights.end(), down.begin(), down.end());
    tables.weights.push_back(0);
    tables.pairs.push_back(0);
}

void add_paired_set(Tables& tables, const std::vector<float>& across, const std::vector<float>& down,
                    bool is_biased) {
    const Shorts shorts(across, is_biased ? 14 : 15);
    for (const int zeros_before : {0, 1}) {
        std::vector<int> line = shorts.values;
        line.insert(zeros_before == 0 ? line.end() : line.begin(), 0);
        for (std::size_t i = 0; i < line.size(); i += 2)
            tables.pairs.push_back(static_cast<std::uint16_t>(line[i]) |
                                   static_cast<std::uint32_t>(line[i + 1]) << 16);
    }
    // Two biased sums together have the start of any other. One alone has half its bits, and is 2^-75 as
    // large.
    tables.pairs.push_back(std::bit_cast<std::uint32_t>(static_cast<float>(shorts.start)) /
                           (is_biased ? 2 : 1));
    tables.weights.insert(tables.weights.end(), across.begin(), across.end());
    double start = is_biased ? 0x1p15 + 0.5 : 0;
    for (int i = 0; i < std::ssize(down); ++i) {
        const auto weight = static_cast<float>(down[i] * shorts.unit);
        tables.weights.push_back(is_biased && i == radius_of(down) ? weight * 0x1p75f : weight);
        if (!is_biased || i <= radius_of(down)) start -= weight * shorts.start;
    }
    tables.weights.push_back(static_cast<float>(start));
}

Pass& launch_sums(Plan& plan, const Rows& rows, const Kernel& kernel, const Sums& sums, const Tile& tile) {
    const bool is_paired = sums.may_pair && sums.from == Depth::u8 && plan.hardware().nvidia_capability >= 61;
    const bool is_biased =
        is_paired && sums.result == Result::average && sums.to == Depth::u8 && !sums.keeps_alpha;
    Tables tables;
    const auto add_set = [&](const std::vector<float>& across, const std::vector<float>& down) {
        is_paired ? add_paired_set(tables, across, down, is_biased) : add_float_set(tables, across, down);
    };
    add_set(sums.across, sums.down);
    if (sums.result == Result::magnitude) add_set(sums.down, sums.across);

    return launch_tiles(plan, rows, kernel, tile, sums.from, sums.to)
        .define("RESULT", static_cast<int>(is_biased ? Result::biased : sums.result))
        .define("KEEPS_ALPHA", sums.keeps_alpha ? 1 : 0)
        .define("HOLLOW_X", sums.across[tile.radius.width] == 0 ? 1 : 0)
        .define("HOLLOW_Y", sums.down[tile.radius.height] == 0 ? 1 : 0)
        .define("PAIRED", is_paired ? 1 : 0)
        .bind("weights", tables.weights)
        .bind("pairs", tables.pairs);
}

Result result_of(const WindowSum& filter) {
    if (filter.result == WindowSum::sum) return filter.is_average() ? Result::average : Result::saturated;
    return filter.result == WindowSum::absolute ? Result::absolute : Result::magnitude;
}

/// Whether weights as shorts leave room for the other errors, which come to under 0.04, within the 0.1 of a
/// code value that a device's rounding may add.
bool may_pair(const WindowSum& filter) {
    const auto error = [](const std::vector<float>& across, const std::vector<float>& down) {
        return Shorts(across, 14).error * gain_of(down);
    };
    const double other = filter.result == WindowSum::magnitude ? error(filter.down, filter.across) : 0;
    // The start of a sum across is about 256 times the gain, and the floats that carry it must stay precise.
    return std::hypot(error(filter.across, filter.down), other) <= 0.06 &&
           gain_of(filter.across) * gain_of(filter.down) <= 32;
}

/// The rows of the halo are summed across for nothing else, so a wider filter has a taller tile.
int tile_rows(const Rows& rows, int radius) {
    if (tile_bytes(rows) > 16) return 4;
    if (radius <= 1) return rows.channels() == 1 ? 6 : 8;
    return radius == 2 && rows.image.depth == Depth::u8 ? 10 : 8;
}

std::vector<float> scaled(std::vector<float> weights, float factor) {
    for (float& weight : weights) weight *= factor;
    return weights;
}

}  // namespace

GpuSeparable::GpuSeparable(Filter* owner)
    : tiles_(owner, "tuned/gpu_separable.cl"),
      matrices_(owner, "tuned/gpu_matrix.cl"),
      box_(owner, "tuned/gpu_box.cl") {}

bool GpuSeparable::add_to(Plan& plan, const Rows& rows, const WindowSum& filter) const {
    if (rows.weighs) return false;
    const Size radii{radius_of(filter.across), radius_of(filter.down)};
    const int radius = std::max(radii.width, radii.height);
    // These are bound by the memory, and the plain kernels share their local tiles with their neighbours.
    if (rows.channels() == 1 && rows.image.depth == Depth::f32 && filter.result == WindowSum::sum &&
        radius <= 2)
        return false;
    if (radius >= least_box_radius && add_running_box(plan, rows, box_, filter)) return true;
    const Result result = result_of(filter);
    const Depth depth = rows.image.depth;
    const std::optional<Tile> whole =
        radius <= most_radius_in_one_pass
            ? fit(plan, rows, {tile_bytes(rows), tile_rows(rows, radius), radii})
            : std::nullopt;
    if (radius > most_gpu_radius || !is_within_reach(rows, radii) ||
        (result == Result::magnitude && (!whole || radii.width != radii.height)))
        return false;
    if (radius >= least_matrix_radius && add_matrix_average(plan, rows, matrices_, filter)) return true;

    const bool keeps_alpha = filter.keeps_alpha && rows.channels() == 4;
    if (whole) {
        launch_sums(plan, rows, tiles_,
                    {filter.across, filter.down, result, keeps_alpha, depth, depth, may_pair(filter)},
                    *whole);
        return true;
    }
    // Eight binary places add an error of 1/512 to an average of bytes.
    const bool is_fixed_point = depth == Depth::u8 && result == Result::average && !keeps_alpha;
    const Depth middle = is_fixed_point ? Depth::u16 : Depth::f32;
    const float scale = is_fixed_point ? 256 : 1;
    const Temporary between = plan.temporary({rows.image.size, rows.image.layout, middle});
    const Result first = result == Result::average ? result : Result::saturated;
    launch_sums(plan, rows, tiles_,
                {filter.across, {scale}, first, keeps_alpha, depth, middle, may_pair(filter)},
                {tile_bytes(rows), 1, {radii.width, 0}})
        .bind("dst", between);
    launch_sums(plan, rows, tiles_, {{1}, scaled(filter.down, 1 / scale), result, keeps_alpha, middle, depth},
                {4 * channel_bytes(middle), is_fixed_point ? 16 : 8, {0, radii.height}})
        .bind("src", between);
    return true;
}

}  // namespace pixvet::operations
