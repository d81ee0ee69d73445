#pragma once

#include "runtime/lowered_launch.hpp"

namespace pixvet {

/// Where a GPU's work-group keeps its rings.
struct LocalTiles {
    Size tile;                 ///< of the outputs
    Size frame;                ///< that with the widest margins
    std::vector<int> corners;  ///< by ring: the place of the tile's corner, in that ring's pixels

    /// The work that a stage does, over what it would do alone.
    double overlap() const { return 1.0 * frame.width * frame.height / (tile.width * tile.height); }
};

/// The largest tile for which they fit. Rings that are not needed at the same time share their memory.
std::optional<LocalTiles> lay_out_local_tiles(const std::vector<Ring>& rings);

}  // namespace pixvet
