#include "runtime/lowered_range.hpp"

#include <algorithm>

#include "runtime/range_choice.hpp"

namespace pixvet {
namespace {

std::int64_t parts(std::int64_t count, std::int64_t each) {
    return (count + each - 1) / each;
}

/// Where blocks may be used. With `step`, whole blocks of that size tile it, from a multiple of their width.
Rect interior_of(const Launch& launch, const LoweredStage& lowered, const Rect& items, Size step) {
    Rect inner = items;
    for (const Bound& bound : lowered.interior) {
        std::int64_t limit = bound.constant;
        for (const Bound::Size& term : bound.terms)
            limit += term.factor *
                     static_cast<std::int64_t>(launch.find<NumberArgument>(term.parameter)->lanes[term.lane]);
        std::int64_t& side = bound.is_upper ? (bound.axis == 0 ? inner.right : inner.bottom)
                                            : (bound.axis == 0 ? inner.left : inner.top);
        side = bound.is_upper ? std::min(side, limit) : std::max(side, limit);
    }
    inner.left = round_up(inner.left, step.width);
    if (inner.right - inner.left < lowered.lanes || inner.bottom - inner.top < lowered.rows)
        return {items.left, items.top, items.left, items.top};
    inner.right -= (inner.right - inner.left) % step.width;
    inner.bottom -= (inner.bottom - inner.top) % step.height;
    return inner;
}

/// Memory is fastest along whole rows, but gathers want a tile whose sources stay in the cache. Each core
/// gets several tiles, so that a slow one holds up no other, unless filling rings and tables would then take
/// long.
void share_among_cores(Launch& launch, const Lowered& lowered, const RingShape& rings, Size items,
                       int cores) {
    std::int64_t columns = std::min(items.width, lowered.gathers() ? gathering_columns : 1 << 16);
    if (rings.rows > 0) {
        constexpr int cache_words = 48 << 10;  // of the second level
        const int most = std::clamp(cache_words / rings.rows / widest_block * widest_block, gathering_columns,
                                    ring_columns);
        if (columns > most) columns = round_up(parts(items.width, parts(items.width, most)), widest_block);
    }
    const std::int64_t across = parts(items.width, columns);
    const std::int64_t tall = std::max<std::int64_t>(rings.lead, lowered.table_entries / columns);
    const auto rows_for = [&](int tiles_each) {
        return parts(items.height, parts(std::int64_t{tiles_each} * cores, across));
    };
    std::int64_t rows = std::min(rows_for(8), std::max<std::int64_t>(lowered.gathers() ? 64 : 16, 32 * tall));
    rows = parts(items.height, parts(items.height, std::max(rows, std::min(8 * tall, rows_for(2)))));
    launch.arguments["tile"] = integers({columns, rows});
    launch.range = {.global = {across, parts(items.height, rows), 1}, .local = Extent{1, 1, 1}};
}

/// One block each, which keeps a work-item's loops as short as they can be.
void share_by_blocks(Launch& launch, const LoweredStage& lowered, Size items) {
    launch.arguments["tile"] = integers({lowered.lanes, 1});
    launch.range = {.global = {parts(items.width, lowered.lanes), items.height, 1}, .local = Extent{1, 1, 1}};
}

/// Work-items that read their neighbours' rows share them through the cache, if they are in one group.
void share_among_warps(Launch& launch, const LoweredStage& lowered, Size items, const Rect& inner) {
    const bool is_stencil = inner.bottom - inner.top + lowered.rows <= items.height;
    const Extent group = fitted_group(lowered.gathers ? Size{32, 4}
                                      : is_stencil    ? Size{32, 8}
                                                      : Size{64, 2},
                                      *launch.device);
    const std::int64_t across = round_up(parts(items.width, lowered.lanes), group[0]);
    const std::int64_t edge_items =
        std::int64_t{items.width} * items.height - (inner.right - inner.left) * (inner.bottom - inner.top);
    const std::int64_t edge_rows = round_up(parts(edge_items, across), group[1]);
    launch.arguments["edge_rows"] = integers({edge_rows});
    launch.range = {
        .global = {across, edge_rows + round_up((inner.bottom - inner.top) / lowered.rows, group[1]), 1},
        .local = group};
}

/// A work-item has a block of each stage, unless a stage's blocks are smaller than usual.
void share_among_groups(Launch& launch, const RingShape& rings, Size items) {
    const auto [columns, rows] = rings.tile;
    const Extent group =
        fitted_group({16, static_cast<int>(round_up(parts(rows + rings.lead, 4), 2))}, *launch.device);
    launch.arguments["tile"] = integers({columns, rows});
    launch.range = {
        .global = {parts(items.width, columns) * group[0], parts(items.height, rows) * group[1], 1},
        .local = group};
}

}  // namespace

NumberArgument integers(std::initializer_list<std::int64_t> lanes) {
    NumberArgument number{{.lanes = static_cast<int>(lanes.size())}};
    for (const std::int64_t lane : lanes) number.lanes.push_back(static_cast<std::uint32_t>(lane));
    return number;
}

void set_lowered_range(Launch& launch, const Lowered& lowered, const Rect& items, const RingShape& rings,
                       const DeviceInfo& device) {
    const bool is_gpu = device.kind == DeviceInfo::gpu;
    const bool has_local_tiles = rings.tile.width > 0;
    const LoweredStage& last = lowered.stages.back();
    Rect inner;
    for (std::size_t i = 0; i < lowered.stages.size(); ++i) {
        const LoweredStage& stage = lowered.stages[i];
        inner = interior_of(launch, stage, &stage == &last ? items : Rect::of(rings.size),
                            is_gpu ? Size{stage.lanes, has_local_tiles ? 1 : stage.rows} : Size{1, 1});
        launch.arguments[lowered_interior(lowered, i)] =
            integers({inner.left, inner.top, inner.right, inner.bottom});
    }
    launch.arguments["whole"] = integers({items.left, items.top, items.right, items.bottom});
    const Size size{static_cast<int>(items.right - items.left), static_cast<int>(items.bottom - items.top)};
    if (!is_gpu) launch.arguments["lead"] = integers({rings.lead});
    if (has_local_tiles)
        share_among_groups(launch, rings, size);
    else if (is_gpu)
        share_among_warps(launch, last, size, inner);
    else if (device.cuts_loops)
        share_by_blocks(launch, last, size);
    else
        share_among_cores(launch, lowered, rings, size, std::max(device.compute_units, 1));
}

}  // namespace pixvet
