#pragma once

#include <memory>

#include "layer.hpp"

// A copy after each launch would cost more than its guards do. So the records go to their slots when the
// program flushes a queue, waits, or reads: before that it cannot have a result.

namespace pixvet::layer {

using SharedRecord = std::shared_ptr<_cl_mem>;

/// `launch` is null unless the program has asked for an event.
void note_guarded_launch(cl_command_queue queue, const SharedRecord& record, int slot, cl_event launch);

}  // namespace pixvet::layer
