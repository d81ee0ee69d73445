#pragma once

#include "runtime/lowered_launch.hpp"
#include "runtime/optimiser_failures.hpp"
#include "runtime/schedule.hpp"

namespace pixvet {

struct LoweredLaunch {
    FusedLaunch fused;
    LoweredKernel kernel;
};

/// By the place of the launch that is lowered among all the chain's.
using LoweredLaunches = std::map<std::size_t, LoweredLaunch>;

/// Replaces each launch that can be lowered, and drops those that a later one can inline, with their images.
/// Notes in each WrittenLaunch what became of it, unless it has an obstacle already, and in its stage what
/// has failed. The schedule is not yet placed in memory. If it `is_for_tiles`, the new launches do only a
/// corner of their images.
LoweredLaunches lower_and_fuse(Runner& runner, Schedule& schedule, const RunSettings& settings,
                               OptimiserFailures& failures, bool is_for_tiles);

}  // namespace pixvet
