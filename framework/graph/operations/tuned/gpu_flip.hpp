#pragma once

#include <pixvet/plan.hpp>

namespace pixvet::operations {

/// Adds a launch of `transpose_squares` in kernels/tuned/gpu_flip.cl, whose mirrors are still to be bound.
Pass& launch_transposition(Plan& plan, const Kernel& kernel, const ImageInfo& source);

/// Adds a launch of `mirror_rows` in that file.
void add_mirrored_rows(Plan& plan, const Kernel& kernel, const ImageInfo& source);

}  // namespace pixvet::operations
