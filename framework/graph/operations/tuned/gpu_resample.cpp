#include "graph/operations/tuned/gpu_resample.hpp"

#include <algorithm>
#include <array>

#include "graph/operations/tuned/gpu_tile.hpp"

namespace pixvet::operations {
namespace {

/// Moves the taps without weight that lie beyond the source's end to before the first.
Taps moved_inside(Taps taps, int sources) {
    const std::size_t results = taps.first.size();
    for (std::size_t i = 0; i < results; ++i) {
        const int excess = taps.first[i] + taps.count - sources;
        if (excess <= 0) continue;
        taps.first[i] -= excess;
        for (int tap = taps.count - 1; tap >= 0; --tap)
            taps.weights[tap * results + i] = tap < excess ? 0 : taps.weights[(tap - excess) * results + i];
    }
    return taps;
}

std::vector<float> by_result(const Taps& taps) {
    std::vector<float> weights;
    for (std::size_t i = 0; i < taps.first.size(); ++i)
        for (int tap = 0; tap < taps.count; ++tap)
            weights.push_back(taps.weights[tap * taps.first.size() + i]);
    return weights;
}

/// The first and the last of the source's rows, for each strip of `tall` results.
std::vector<std::array<int, 2>> reaches_of(const Taps& down, int tall) {
    std::vector<std::array<int, 2>> reaches;
    for (auto top = down.first.begin(); top != down.first.end();) {
        const auto end = std::ranges::next(top, tall, down.first.end());
        const auto [least, most] = std::minmax_element(top, end);
        reaches.push_back({*least, *most + down.count - 1});
        top = end;
    }
    return reaches;
}

}  // namespace

bool add_gpu_resampling(Plan& plan, const Kernel& kernel, const ImageInfo& source, const Taps& across,
                        const Taps& down, bool mixes_alpha) {
    constexpr int most_taps = 16;
    if (plan.target() != Target::gpu || std::max(across.count, down.count) > most_taps ||
        across.count > source.size.width)
        return false;
    const Rows rows{source};
    const Taps inside = moved_inside(across, source.size.width);
    const Size to{static_cast<int>(across.first.size()), static_cast<int>(down.first.size())};
    const int columns = parts(std::int64_t{to.width} * rows.channels(), 4);
    // A strip first fills its window, so strips are as tall as still fills the device twice.
    const std::int64_t items = std::int64_t{std::max(plan.hardware().compute_units, 1)} * 4096;
    const auto tall =
        static_cast<int>(std::clamp<std::int64_t>(std::int64_t{columns} * to.height / items, 4, 32));

    rows.define_channels(define_instructions(plan.launch(kernel), plan.hardware()), source.depth,
                         source.depth)
        .define("MIXES_ALPHA", mixes_alpha ? 1 : 0)
        .define("TAPS_X", across.count)
        .define("TAPS_Y", down.count)
        .bind("src_size", std::array{source.size.width, source.size.height})
        .bind("width", to.width)
        .bind("height", to.height)
        .bind("rows", tall)
        .bind("first_x", inside.first)
        .bind("weights_x", inside.weights)
        .bind("first_y", down.first)
        .bind("weights_y", by_result(down))
        .bind("reaches", reaches_of(down, tall))
        .over({columns, parts(to.height, tall)}, {128, 1});
    return true;
}

}  // namespace pixvet::operations
