#pragma once

#include <pixvet/operations.hpp>
#include "graph/operations/tuned/rows.hpp"

namespace pixvet::operations {

/// Adds a launch of kernels/tuned/gpu_box.cl, if the filter is the mean of a square and the kernel serves it.
bool add_running_box(Plan& plan, const Rows& rows, const Kernel& kernel, const WindowSum& filter);

}  // namespace pixvet::operations
