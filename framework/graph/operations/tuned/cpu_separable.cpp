#include <algorithm>
#include <cmath>
#include <numeric>

#include "graph/operations/tuned/cpu.hpp"
#include "graph/operations/tuned/cpu_tiling.hpp"

namespace pixvet::operations {
namespace {

/// Beyond this, the rounding errors of a 16-bit image's sum could carry it past white, which the kernel does
/// not test for.
constexpr int most_cpu_radius = 60;

/// In 256ths of a code value, each pass of 8-bit sums is off by up to (radius + 1) / 2 for its products and
/// (radius + 1) / 4 for its weights, and 1 is lost between the passes. Up to this radius, that stays within
/// the 0.1 that a device's rounding may add.
constexpr int most_fixed_point_radius = 15;

/// The weights of cpu_separable.cl, which add up to a half.
std::vector<float> pair_weights(const std::vector<float>& weights) {
    std::vector pairs(weights.begin() + radius_of(weights), weights.end());
    pairs[0] /= 2;
    return pairs;
}

/// With 17 binary places. Those with the largest fractions are rounded up, so that the sum stays the same.
std::vector<std::uint16_t> in_fixed_point(const std::vector<float>& pairs) {
    std::vector<int> whole;
    std::vector<double> fractions;
    for (const double weight : pairs) {
        whole.push_back(static_cast<int>(weight * 0x1p17));
        fractions.push_back(weight * 0x1p17 - whole.back());
    }
    for (int missing = 0x10000 - std::reduce(whole.begin(), whole.end()); missing > 0; --missing) {
        const auto largest = std::ranges::max_element(fractions);
        ++whole[largest - fractions.begin()];
        *largest -= 1;
    }
    std::vector<std::uint16_t> result(whole.size());
    std::ranges::transform(whole, result.begin(),
                           [](int weight) { return static_cast<std::uint16_t>(std::min(weight, 0xFFFF)); });
    return result;
}

/// The weights of cpu_weighed.cl.
std::vector<float> adding_up_exactly(std::vector<float> weights, int zeros) {
    for (float& weight : weights) weight = std::round(weight * 0x1p24f) * 0x1p-24f;
    weights[radius_of(weights)] +=
        static_cast<float>(1 - std::accumulate(weights.begin(), weights.end(), 0.0));
    weights.insert(weights.begin(), zeros, 0);
    weights.insert(weights.end(), zeros, 0);
    return weights;
}

/// The most that a sum can be, for values up to 1. Infinite unless the weights are whole.
float whole_gain(const std::vector<float>& weights) {
    float gain = 0;
    for (const float weight : weights) gain += weight == std::trunc(weight) ? std::abs(weight) : HUGE_VALF;
    return gain;
}

std::string listed(const std::vector<float>& whole_weights) {
    std::string text;
    for (const float weight : whole_weights) text += std::to_string(static_cast<int>(weight)) + ",";
    return text;
}

}  // namespace

CpuSeparable::CpuSeparable(Filter* owner)
    : average_(owner, "tuned/cpu_separable.cl"),
      box_(owner, "tuned/cpu_box.cl"),
      slope_(owner, "tuned/cpu_slope.cl"),
      weighed_(owner, "tuned/cpu_weighed.cl") {}

bool CpuSeparable::add_to(Plan& plan, const Rows& rows, const WindowSum& filter) const {
    if (rows.weighs) return add_weighed(plan, rows, filter);
    // These are bound by the memory, and the plain kernels share their rings with their neighbours.
    constexpr int widest_plain_radius = 2;
    if (rows.channels() == 1 && rows.image.depth == Depth::f32 && filter.result == WindowSum::sum &&
        has_vectors(plan.hardware()) && radius_of(filter.across) <= widest_plain_radius)
        return false;
    return filter.result == WindowSum::sum ? add_average(plan, rows, filter) : add_slope(plan, rows, filter);
}

bool CpuSeparable::add_average(Plan& plan, const Rows& rows, const WindowSum& filter) const {
    const int radius = radius_of(filter.across);
    if (!filter.is_average() || filter.keeps_alpha || filter.across != filter.down) return false;
    const int side = 2 * radius + 1;
    if (radius > most_fixed_point_radius && std::ranges::count(filter.across, filter.across[0]) == side)
        return add_box(plan, rows, side);
    if (radius > most_cpu_radius) return false;
    const bool is_fixed_point = rows.image.depth == Depth::u8 && radius <= most_fixed_point_radius;
    if (!suits(plan.hardware(), rows, {side, side})) return false;
    const int batch = has_vectors(plan.hardware()) ? 4 : 1;
    Pass& pass = launch_on_lines(plan, rows, average_,
                                 {.window = {side, side},
                                  .batch = batch,
                                  .lines = batch,
                                  .line_bytes = is_fixed_point ? 2 : 4,
                                  .suits_rings = true})
                     .define("FIXED_POINT", is_fixed_point ? 1 : 0);
    if (is_fixed_point)
        pass.bind("weights", in_fixed_point(pair_weights(filter.across)));
    else
        pass.bind("weights", pair_weights(filter.across));
    return true;
}

bool CpuSeparable::add_weighed(Plan& plan, const Rows& rows, const WindowSum& filter) const {
    if (!has_vectors(plan.hardware()) || !add_average(plan, rows, filter)) return false;
    constexpr int batch = 4;
    const auto side = static_cast<int>(filter.across.size());
    launch_on_lines(
        plan, rows, weighed_,
        {.window = {side, side}, .batch = batch, .lines = batch, .line_bytes = 4, .most_vector_bytes = 16})
        .bind("weights", adding_up_exactly(filter.across, batch - 1));
    return true;
}

bool CpuSeparable::add_box(Plan& plan, const Rows& rows, int side) const {
    if (!has_vectors(plan.hardware())) return false;
    constexpr int batch = 16;
    constexpr int most_levels = 4;
    launch_on_lines(plan, rows, box_, {{side, side}, batch, batch + most_levels, 4});
    return true;
}

bool CpuSeparable::add_slope(Plan& plan, const Rows& rows, const WindowSum& filter) const {
    constexpr float most_gain = 128;  // for a sum of bytes to fit a short
    const Size window{static_cast<int>(filter.across.size()), static_cast<int>(filter.down.size())};
    const bool is_magnitude = filter.result == WindowSum::magnitude;
    const bool fits = whole_gain(filter.across) * whole_gain(filter.down) <= most_gain;
    if (!fits || !filter.keeps_alpha || (is_magnitude && window.width != window.height)) return false;
    const int batch = has_vectors(plan.hardware()) ? 4 : 1;
    launch_on_lines(plan, rows, slope_,
                    {.window = window,
                     .batch = batch,
                     .lines = is_magnitude ? 2 * batch : batch,
                     .line_bytes = rows.image.depth == Depth::u8 ? 2 : 4,
                     .suits_rings = true})
        .define("ACROSS", listed(filter.across))
        .define("DOWN", listed(filter.down))
        .define("MAGNITUDE", is_magnitude ? 1 : 0);
    return true;
}

}  // namespace pixvet::operations
