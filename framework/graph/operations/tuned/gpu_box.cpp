#include "graph/operations/tuned/gpu_box.hpp"

#include <algorithm>

#include "graph/operations/tuned/gpu_tile.hpp"

namespace pixvet::operations {

bool add_running_box(Plan& plan, const Rows& rows, const Kernel& kernel, const WindowSum& filter) {
    constexpr int most_side = 255;  // for a square of 16-bit values to add up in 32 bits
    const int radius = radius_of(filter.across);
    const int side = 2 * radius + 1;
    if (rows.image.depth == Depth::f32 || side > most_side || !filter.is_average() || filter.keeps_alpha ||
        filter.across != filter.down || std::ranges::count(filter.across, filter.across[0]) != side ||
        !is_within_reach(rows, {radius, radius}))
        return false;

    const int lanes = 128 / rows.bits();
    const int group = rows.channels() == 1 ? 64 : 256;
    const int halo = parts(radius, lanes / rows.channels());
    const int columns = parts(parts(rows.length(), lanes), group - 2 * halo);
    // Each strip first sums a whole square, so there are no more strips than fill the device once.
    constexpr int resident_items = 1024;
    const int strips = std::max(plan.hardware().compute_units * resident_items / group / columns, 1);
    const int height = rows.image.size.height;
    const int tall = std::min(std::max(parts(height, strips), radius / 2), height);
    launch_on_gpu(plan, rows, kernel, {radius, radius}, rows.image.depth, rows.image.depth)
        .define("GROUP", group)
        .bind("rows", tall)
        .over({columns * group, parts(height, tall)}, {group, 1});
    return true;
}

}  // namespace pixvet::operations
