#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <pixvet/kit/alpha.hpp>

#include "graph/operations/operation.hpp"
#include "graph/operations/partial_sums.hpp"
#include "graph/operations/tuned/cpu_resample.hpp"
#include "graph/operations/tuned/gpu_resample.hpp"

namespace pixvet {
namespace {

using operations::PartialSums;

enum class Axes { both = 0, across = 1, down = 2 };

/// 1 to 6, 8, 12 and so on, since each count is a kernel of its own.
int rounded_up(int count) {
    if (count <= 6) return count;
    const auto power = static_cast<int>(std::bit_ceil(static_cast<unsigned>(count)));
    return count <= power / 4 * 3 ? power / 4 * 3 : power;
}

Pass& launch_along(Axes axes, Plan& plan, const Kernel& kernel, const Taps& across, const Taps& down,
                   int multiplies, int divides) {
    return plan.launch(kernel)
        .bind("axes", axes)
        .bind("first_x", across.first)
        .bind("weights_x", across.weights)
        .bind("columns", axes == Axes::down ? 1 : across.count)
        .bind("first_y", down.first)
        .bind("weights_y", down.weights)
        .bind("rows", axes == Axes::across ? 1 : down.count)
        .bind("multiplies_alpha", multiplies)
        .bind("divides_alpha", divides);
}

/// Whether the source is large enough to be streamed, and a tile of 16 rows would need too much of it.
bool is_too_steep(Size from, const Taps& down) {
    const double width = from.width;
    const double ratio = from.height / static_cast<double>(down.first.size());
    return width * from.height > 0x1p26 && ratio > 32 && width * (down.count + 16 * ratio) > 0x1p25;
}

struct ResamplingOperation : Operation {
    ResamplingOperation(Taps columns, Taps rows, bool mixes)
        : Operation([this](Size) {
              return Size{static_cast<int>(across.first.size()), static_cast<int>(down.first.size())};
          }),
          across(std::move(columns)),
          down(std::move(rows)),
          mixes_alpha(mixes) {}

    Taps across;
    Taps down;
    bool mixes_alpha;
    Kernel plain{this, "operations/resample.cl"};
    Kernel add_parts{this, "operations/add_parts.cl"};
    Kernel for_cpus{this, "tuned/cpu_resample.cl"};
    Kernel for_gpus{this, "tuned/gpu_resample.cl"};

    void plan(Plan& plan) const override;
    void add_in_parts(Plan& plan, int alpha) const;
};

void require_sound(const Taps& taps) {
    if (taps.first.empty() || taps.count < 1 || taps.weights.size() != taps.count * taps.first.size() ||
        std::ranges::min(taps.first) < 0)
        throw std::invalid_argument(
            "taps need a result, places from 0 on, and `count` weights for each result");
}

}  // namespace

Taps::Taps(int results, const std::function<void(int result, const Add& add)>& describe) {
    std::vector<std::vector<double>> rows(results);
    std::vector<std::pair<int, double>> given;
    for (int i = 0; i < results; ++i) {
        given.clear();
        describe(i, [&](int place, double weight) {
            if (std::abs(weight) > 1e-12) given.emplace_back(place, weight);
        });
        if (given.empty()) throw std::invalid_argument("each result of taps needs a weight");
        const auto [least, most] = std::ranges::minmax(given);
        first.push_back(least.first);
        rows[i].resize(most.first - least.first + 1);
        for (const auto& [place, weight] : given) rows[i][place - least.first] += weight;
        count = std::max(count, rounded_up(most.first - least.first + 1));
    }
    weights.resize(static_cast<std::size_t>(count) * results);
    for (int i = 0; i < results; ++i) {
        const double total = std::reduce(rows[i].begin(), rows[i].end());
        double magnitudes = 0;
        for (std::size_t tap = 0; tap < rows[i].size(); ++tap) {
            weights[tap * results + i] = static_cast<float>(rows[i][tap] / total);
            magnitudes += std::abs(rows[i][tap] / total);
        }
        gain = std::max(gain, magnitudes);
    }
}

void ResamplingOperation::plan(Plan& plan) const {
    const ImageInfo& source = plan.info(src);
    const Size from = source.size;
    const Size to{static_cast<int>(across.first.size()), static_cast<int>(down.first.size())};
    const int alpha = mixes_alpha && has_alpha(source, Alpha::straight) ? 1 : 0;
    if (is_too_steep(from, down)) return add_in_parts(plan, alpha);
    if (operations::add_cpu_resampling(plan, for_cpus, source, across, down, alpha != 0)) return;
    if (operations::add_gpu_resampling(plan, for_gpus, source, across, down, alpha != 0)) return;
    const auto launch = [&](Axes axes, int multiplies, int divides) -> Pass& {
        return launch_along(axes, plan, plain, across, down, multiplies, divides);
    };
    // In taps down a column. One along a row is a gather, and a pixel between the passes goes through memory.
    constexpr double gather = 3, trip = 8;
    const auto area = [](int width, int height) { return static_cast<double>(width) * height; };
    const double at_once = area(to.width, to.height) * across.count * down.count * gather;
    const double across_first =
        area(to.width, from.height) * (across.count * gather + trip) + area(to.width, to.height) * down.count;
    const double down_first =
        area(from.width, to.height) * (down.count + trip) + area(to.width, to.height) * across.count * gather;
    if (at_once <= std::min(across_first, down_first)) {
        launch(Axes::both, alpha, alpha);
        return;
    }
    const bool is_across = across_first < down_first;
    const Size size = is_across ? Size{to.width, from.height} : Size{from.width, to.height};
    const Temporary between = plan.temporary({size, source.layout, Depth::f32});
    launch(is_across ? Axes::across : Axes::down, alpha, 0).bind("dst", between).over(size);
    launch(is_across ? Axes::down : Axes::across, 0, alpha).bind("src", between);
}

void ResamplingOperation::add_in_parts(Plan& plan, int alpha) const {
    const ImageInfo& source = plan.info(src);
    const PartialSums x(across, source.size.width, 64);
    const PartialSums y(down, source.size.height, 32);
    const Size low{source.size.width, static_cast<int>(y.taps.first.size())};
    const Size small{static_cast<int>(x.taps.first.size()), low.height};
    const Temporary parts = plan.temporary({small, source.layout, Depth::f32});
    if (!operations::add_cpu_resampling(plan, for_cpus, source, x.taps, y.taps, alpha != 0, parts)) {
        const Temporary rows = plan.temporary({low, source.layout, Depth::f32});
        launch_along(Axes::down, plan, plain, x.taps, y.taps, alpha, 0).bind("dst", rows).over(low);
        launch_along(Axes::across, plan, plain, x.taps, y.taps, 0, 0)
            .bind("src", rows)
            .bind("dst", parts)
            .over(small);
    }
    plan.launch(add_parts)
        .bind("src", parts)
        .bind("parts_x", x.parts)
        .bind("columns", x.count)
        .bind("parts_y", y.parts)
        .bind("rows", y.count)
        .bind("divides_alpha", alpha);
}

Pass& Plan::resample(Taps across, Taps down, bool mixes_alpha) {
    require_sound(across);
    require_sound(down);
    return declare(std::make_shared<ResamplingOperation>(std::move(across), std::move(down), mixes_alpha));
}

}  // namespace pixvet
