#pragma once

#include "runtime/tile/grid.hpp"
#include "runtime/tile/region_layout.hpp"

namespace pixvet {

/// What limits the size of tiles.
struct TileRoom {
    Capacity capacity;
    std::int64_t preferred_bytes = 0;         ///< of all the regions together
    std::optional<std::int64_t> held_pixels;  ///< of a streamed input, in the host's memory at once
};

/// When the rows of one input are needed, by row of tiles. Neither list ever decreases.
struct RowNeeds {
    std::vector<int> first;  ///< that this row of tiles or a later one reads
    std::vector<int> end;    ///< after the last that this one or an earlier one reads

    /// The rows that are in memory at once, if those for the next row of tiles are read during this one.
    int most_held() const;
};

/// Tiles whose regions all fit the device.
struct TileChoice {
    TileGrid grid;
    RegionLayout layout;
    std::vector<RowNeeds> inputs;
};

/// Takes `forced`, or else finds tiles that waste little on their halos and hold few rows. Throws
/// RefusedError if there is no room even for the smallest.
TileChoice choose_tiles(const ChainPlan& plan, const BoundsInference& inference, const TileRoom& room,
                        std::optional<Size> forced);

}  // namespace pixvet
