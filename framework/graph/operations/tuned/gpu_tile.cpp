#include "graph/operations/tuned/gpu_tile.hpp"

#include <algorithm>

namespace pixvet::operations {
namespace {

/// The places before and after an axis of `size` pixels stand for slope * place + start.
struct Fold {
    int slope = 0;
    int start_before = 0;
    int start_after = 0;
};

Fold fold_of(Border border, int size) {
    switch (border) {
        case Border::reflect101: return {-1, 0, 2 * size - 2};
        case Border::reflect: return {-1, -1, 2 * size - 1};
        case Border::wrap: return {1, size, -size};
        default: return {0, 0, size - 1};
    }
}

}  // namespace

int tile_bytes(const Rows& rows) {
    return rows.channels() == 4 && rows.image.depth != Depth::u8 ? 32 : 16;
}

std::optional<Tile> fit(const Plan& plan, const Rows& rows, Tile tile) {
    // NVIDIA gives a work-item up to 255 registers. Others are taken to give half as many.
    const int most_words = plan.hardware().nvidia_capability > 0 ? 200 : 100;
    const int halo_words = parts(std::int64_t{tile.radius.width} * rows.channels() * rows.bits(), 32);
    const int most_rows = most_words / (tile.bytes / 4 + 2 * halo_words) - 2 * tile.radius.height;
    tile.rows = std::min(tile.rows, most_rows / 2 * 2);
    return tile.rows >= 2 ? std::optional(tile) : std::nullopt;
}

bool is_within_reach(const Rows& rows, Size radius) {
    const Size size = rows.image.size;
    return rows.border == Border::replicate || (radius.width < size.width && radius.height < size.height);
}

Pass& define_instructions(Pass& pass, const Hardware& hardware) {
    return pass.define("NVIDIA", is_stand_in(hardware) ? 0 : hardware.nvidia_capability)
        .define("UNROLLED", is_stand_in(hardware) ? 0 : 1);
}

Pass& launch_on_gpu(Plan& plan, const Rows& rows, const Kernel& kernel, Size radius, Depth from, Depth to) {
    const Fold x = fold_of(rows.border, rows.image.size.width);
    const Fold y = fold_of(rows.border, rows.image.size.height);
    Pass& pass = rows.with_radius(plan.launch(kernel), radius);
    return rows.define_channels(define_instructions(pass, plan.hardware()), from, to)
        .bind("slope", x.slope)
        .bind("starts", std::array{x.start_before, x.start_after, y.start_before, y.start_after})
        .define("RADIUS_X", radius.width)
        .define("RADIUS_Y", radius.height);
}

Pass& launch_tiles(Plan& plan, const Rows& rows, const Kernel& kernel, const Tile& tile, Depth from,
                   Depth to) {
    const int lanes = tile.bytes / channel_bytes(from);
    return launch_on_gpu(plan, rows, kernel, tile.radius, from, to)
        .define("LANES", lanes)
        .define("ROWS", tile.rows)
        .over({parts(rows.length(), lanes), parts(rows.image.size.height, tile.rows)}, {32, 4});
}

}  // namespace pixvet::operations
