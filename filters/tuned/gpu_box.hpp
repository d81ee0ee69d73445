#pragma once

#include "tuned/operations.hpp"
#include "tuned/rows.hpp"

namespace pixvet::filters {

/// Adds a launch of kernels/tuned/gpu_box.cl, if the filter is the mean of a square and the kernel serves it.
bool add_running_box(Plan& plan, const Rows& rows, const Kernel& kernel, const Separable& filter);

}  // namespace pixvet::filters
