#pragma once

#include "runtime/schedule.hpp"

namespace pixvet {

/// Decides what a schedule allocates, and adds a copy wherever an image is wanted in another kind of
/// storage. An image that is no longer needed makes room for a later one. Until then, all the schedule's ids
/// are the plan's.
void place_in_memory(Schedule& schedule, MemoryPlan plan);

}  // namespace pixvet
