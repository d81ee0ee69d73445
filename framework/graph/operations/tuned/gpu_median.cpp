#include "graph/operations/tuned/gpu.hpp"
#include "graph/operations/tuned/gpu_network.hpp"
#include "graph/operations/tuned/gpu_tile.hpp"

namespace pixvet::operations {
namespace {

constexpr int most_gpu_median_side = 7;

/// A network for a large square is long, and a wide, low tile needs the least of it for each pixel.
Tile tile_for(const Plan& plan, const Rows& rows, int side) {
    const Size radius{side / 2, side / 2};
    const Tile low{rows.channels() == 4 ? 32 : 16, 2, radius};
    return side > 3 ? low
                    : fit(plan, rows, {tile_bytes(rows), rows.channels() == 4 ? 6 : 8, radius}).value_or(low);
}

/// What keeps the two pipelines of an NVIDIA GPU about equally busy. Sums of floats would not be exact.
int percent_by_sum(const Plan& plan, const Rows& rows, int side) {
    if (plan.hardware().nvidia_capability == 0 || rows.image.depth == Depth::f32) return 0;
    if (side == 3) return 100;
    return rows.channels() == 1 ? 92 : 66;
}

}  // namespace

GpuMedian::GpuMedian(Filter* owner) : kernel_(owner, "tuned/gpu_median.cl") {}

bool GpuMedian::add_to(Plan& plan, const Rows& rows, const WindowMedian& filter) const {
    const Size radius{filter.side / 2, filter.side / 2};
    if (filter.side < 3 || filter.side > most_gpu_median_side || !is_within_reach(rows, radius)) return false;
    const Depth depth = rows.image.depth;
    const Tile tile = tile_for(plan, rows, filter.side);
    const int pixels = tile.bytes / channel_bytes(depth) / rows.channels();
    const int columns = rows.channels() == 1 && depth != Depth::f32 ? pixels / 2 : pixels;
    launch_tiles(plan, rows, kernel_, tile, depth, depth)
        .define("NETWORK",
                median_network(filter.side, {columns, tile.rows}, percent_by_sum(plan, rows, filter.side)))
        .define("ROLLS_PLANES", filter.side > 3 ? 1 : 0)
        .bind("minus_one", -1);
    return true;
}

}  // namespace pixvet::operations
