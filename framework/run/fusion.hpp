#pragma once

#include "run/lowered_launch.hpp"
#include "run/schedule.hpp"

namespace pixvet {

struct LoweredGroup {
    Group group;
    LoweredKernel kernel;
};

/// By the place of the launch that is lowered among all the chain's.
using LoweredGroups = std::map<std::size_t, LoweredGroup>;

/// Replaces each launch that can be lowered, and drops those that a later one can take in, with their images.
/// Notes in each WrittenLaunch what became of it, unless it has an obstacle already. The schedule is not yet
/// placed in memory. If it `is_for_tiles`, the new launches do only a corner of their images.
LoweredGroups lower_and_fuse(Runner& runner, Schedule& schedule, const RunSettings& settings,
                             bool is_for_tiles);

}  // namespace pixvet
