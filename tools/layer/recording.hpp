#pragma once

#include "enqueue.hpp"

namespace pixvet::layer {

/// Waits for all that the launch follows, and then for the launch, which `enqueue` makes. Tells the watch
/// what its arguments held at both times.
cl_int record(const Enqueue& call, const watch::RecordOrder& order, const std::function<cl_int()>& enqueue);

}  // namespace pixvet::layer
