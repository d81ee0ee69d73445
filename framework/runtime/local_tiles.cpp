#include "runtime/local_tiles.hpp"

#include <algorithm>

namespace pixvet {
namespace {

constexpr int tallest_frame = 64;
constexpr int tallest_block = 4;

/// The first byte of each, if they fit the array. A block at a ring's side reads beyond the ring by as much
/// as the widest margin, so each has `spare` pixels at both ends.
std::optional<std::vector<int>> first_fit(const std::vector<Ring>& rings, int pitch, int rows, int spare) {
    const auto room_for = [&](std::size_t i) {
        const int pixels = (rows + rings[i].reach.top + rings[i].reach.bottom) * pitch + 2 * spare;
        return static_cast<int>(round_up(std::int64_t{pixels} * rings[i].pixel_bytes, 16));
    };
    std::vector<int> starts(rings.size());
    for (std::size_t i = 0; i < rings.size(); ++i) {
        for (std::size_t other = 0; other < i;) {
            const int end = starts[other] + room_for(other);
            const bool collides = rings[other].first_stage <= rings[i].last_stage &&
                                  rings[i].first_stage <= rings[other].last_stage && starts[i] < end &&
                                  starts[other] < starts[i] + room_for(i);
            if (collides) starts[i] = end;
            other = collides ? 0 : other + 1;
        }
        if (starts[i] + room_for(i) > local_tile_bytes) return std::nullopt;
    }
    return starts;
}

}  // namespace

std::optional<LocalTiles> lay_out_local_tiles(const std::vector<Ring>& rings) {
    const int widest = std::ranges::max(rings, {}, &Ring::pixel_bytes).pixel_bytes;
    const auto [lanes, pitch] = LocalRows(widest);
    Margins reach;
    for (const Ring& ring : rings) reach = hull(reach, ring.reach);
    const auto left = static_cast<int>(round_up(reach.left, lanes));
    const auto right = static_cast<int>(round_up(reach.right, lanes));
    const int spare = std::max(left, right);
    const int columns = pitch - left - right;
    const int margins = reach.top + reach.bottom;
    for (int rows = (tallest_frame - margins) / tallest_block * tallest_block; columns > 0 && rows > 0;
         rows -= tallest_block) {
        const auto starts = first_fit(rings, pitch, rows, spare);
        if (!starts) continue;
        LocalTiles tiles{{columns, rows}, {pitch, rows + margins}};
        for (std::size_t i = 0; i < rings.size(); ++i)
            tiles.corners.push_back((*starts)[i] / rings[i].pixel_bytes + spare + rings[i].reach.top * pitch +
                                    left);
        return tiles;
    }
    return std::nullopt;
}

}  // namespace pixvet
