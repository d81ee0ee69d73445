#include <algorithm>

#include "graph/operations/tuned/gpu.hpp"
#include "graph/operations/tuned/gpu_tile.hpp"

namespace pixvet::operations {
namespace {

/// Beyond this, a window no longer fits the registers.
constexpr int most_gpu_morphology_side = 41;

/// Beyond this, the halo costs more than a second trip through memory.
constexpr int most_side_in_one_pass = 9;

/// The steps of kernels/tuned/gpu_spread.cl, from the least, that make `sides` out of what they leave of it.
/// Only gray bytes, whose windows are small, can be left with a side over `most_gpu_morphology_side`.
std::vector<int> take_steps(const Rows& rows, Size& sides) {
    const int unit = 128 / (rows.channels() * rows.bits());
    std::vector<int> steps;
    while (std::max(sides.width, sides.height) > most_gpu_morphology_side) {
        const int step = std::min(sides.width, sides.height) / 3 / unit * unit;
        if (step == 0) break;
        steps.insert(steps.begin(), step);
        sides = {sides.width - 2 * step, sides.height - 2 * step};
    }
    return steps;
}

}  // namespace

GpuMorphology::GpuMorphology(Filter* owner)
    : tiles_(owner, "tuned/gpu_morphology.cl"), spread_(owner, "tuned/gpu_spread.cl") {}

bool GpuMorphology::add_to(Plan& plan, const Rows& rows, const WindowExtreme& filter) const {
    Size sides{filter.width, filter.height};
    const std::vector<int> steps = take_steps(rows, sides);
    const int side = std::max(sides.width, sides.height);
    if ((side > most_gpu_morphology_side && sides.width != sides.height) ||
        !is_within_reach(rows, {filter.width / 2, filter.height / 2}))
        return false;

    const Depth depth = rows.image.depth;
    Pass* last = nullptr;
    const auto launch = [&](const Kernel& kernel, const Tile& tile) -> Pass& {
        Pass& pass = launch_tiles(plan, rows, kernel, tile, depth, depth)
                         .define("IS_GREATEST", filter.greatest ? 1 : 0);
        if (last != nullptr) {
            const Temporary between = plan.temporary(rows.image);
            last->bind("dst", between);
            pass.bind("src", between);
        }
        return *(last = &pass);
    };
    const auto spread = [&] {
        for (const int step : steps) launch(spread_, {}).bind("step", step);
    };
    const auto slide = [&](Size window, const Tile& tile) {
        launch(tiles_, tile).define("SIDE_X", window.width).define("SIDE_Y", window.height);
    };

    // Only a window that is symmetric leaves a mirrored border right for the next, so an even one comes last.
    // A replicated border hides what lies between the steps, so it needs them to come last.
    if (rows.border != Border::replicate) spread();
    const Size radius{sides.width / 2, sides.height / 2};
    const int tile_rows = depth == Depth::u8 && side <= 5 ? 8 : 6;
    const std::optional<Tile> whole = fit(plan, rows, {tile_bytes(rows), tile_rows, radius});
    if (whole && side <= most_side_in_one_pass) {
        slide(sides, *whole);
    } else {
        slide({sides.width, 1}, {tile_bytes(rows), 1, {radius.width, 0}});
        slide({1, sides.height}, {depth == Depth::f32 ? 16 : 8, 8, {0, radius.height}});
    }
    if (rows.border == Border::replicate) spread();
    return true;
}

}  // namespace pixvet::operations
