#pragma once

#include <pixvet/plan.hpp>

namespace pixvet::operations {

/// Adds a launch of `kernel`, which is kernels/tuned/cpu_resample.cl. Returns false instead if the device has
/// no vectors, or the source is shrunk so much that one vector of results does not fit the kernel's line.
/// Given `partial_sums`, it leaves its results there, as floats that are not yet divided by alpha.
bool add_cpu_resampling(Plan& plan, const Kernel& kernel, const ImageInfo& source, const Taps& across,
                        const Taps& down, bool mixes_alpha,
                        std::optional<Temporary> partial_sums = std::nullopt);

}  // namespace pixvet::operations
