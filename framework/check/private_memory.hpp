#pragma once

#include "check/launch.hpp"
#include "check/summary.hpp"

namespace pixvet {

/// Of the arrays and variables that one work-item keeps in memory.
std::int64_t private_bytes(const Summary& summary);

/// The most work-items whose private memory fits one work-group. It is 0 if there is no room for one.
std::int64_t items_with_private_memory(const Summary& summary, const DeviceLimits& device);

}  // namespace pixvet
