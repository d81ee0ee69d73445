#pragma once

#include <pixvet/operations.hpp>
#include "graph/operations/tuned/rows.hpp"

namespace pixvet::operations {

/// Adds a launch of `kernel`, which is kernels/tuned/gpu_matrix.cl. Returns false instead unless the filter
/// is an average of bytes, the device has tensor cores, and 16-bit floats hold the weights well enough.
bool add_matrix_average(Plan& plan, const Rows& rows, const Kernel& kernel, const WindowSum& filter);

}  // namespace pixvet::operations
