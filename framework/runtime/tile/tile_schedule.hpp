#pragma once

#include "runtime/tile/lowered_tiles.hpp"
#include "runtime/tile/tile_choice.hpp"

namespace pixvet {

/// The schedule that each of several tiles runs. Its images have their whole sizes, and its memory those of
/// the regions.
struct TileSchedule {
    Schedule schedule;
    /// The targets that are left for a tail, in memory of their own.
    std::vector<StoredImage> collected;
    /// For each step that is a launch: the plan's launch whose work it does.
    std::vector<std::size_t> origins;
    std::map<std::size_t, LoweredTiles> lowered;  ///< by the plan's launch
};

/// Proves all that any tile launches. Throws RefusedError. The plan and the runner must outlive the result.
TileSchedule schedule_tiles(Runner& runner, const ChainPlan& plan, const BoundsInference& inference,
                            const TileChoice& choice);

}  // namespace pixvet
