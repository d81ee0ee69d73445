#pragma once

#include <pixvet/plan.hpp>

namespace pixvet::operations {

/// Adds a launch of `kernel`, which is kernels/tuned/gpu_resample.cl. Returns false instead if the device is
/// no GPU, the taps do not fit its registers, or the source has fewer columns than a result has taps.
bool add_gpu_resampling(Plan& plan, const Kernel& kernel, const ImageInfo& source, const Taps& across,
                        const Taps& down, bool mixes_alpha);

}  // namespace pixvet::operations
