#pragma once

#include "runtime/lowered_launch.hpp"
#include "runtime/optimiser_failures.hpp"
#include "runtime/schedule.hpp"

namespace pixvet {

struct LoweredLaunch {
    FusedLaunch fused;
    LoweredKernel kernel;
    /// If not, its images are too large for one launch, and its step does only a corner of them.
    bool is_whole = true;
};

/// By the place of the launch that is lowered among all the chain's.
using LoweredLaunches = std::map<std::size_t, LoweredLaunch>;

/// Replaces each launch that can be lowered, and drops those that a later one can inline, with their images.
/// Notes in each WrittenLaunch what became of it, and in its stage what
/// has failed. The schedule is not yet placed in memory. `rgb` has the numbers of the images that may be
/// packed.
LoweredLaunches lower_and_fuse(Runner& runner, Schedule& schedule, const RunSettings& settings,
                               OptimiserFailures& failures, const std::set<std::size_t>& rgb);

}  // namespace pixvet
