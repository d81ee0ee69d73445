#pragma once

#include <optional>

#include "graph/chain.hpp"
#include "runtime/runner.hpp"

// Times in milliseconds, with the data already where it is worked on.

namespace pixvet {

/// Nothing if OpenCV has no call for a stage, or the chain branches.
std::optional<double> time_opencv(const Chain& chain, const Image& input);

/// On the runner's device. Nothing also if OpenCV cannot use it, or falls back to the CPU, which it does
/// silently.
std::optional<double> time_opencv_opencl(Runner& runner, const Chain& chain, const Image& input);

/// A copy of the image from one buffer to another.
double time_device_copy(Runner& runner, const ImageInfo& info);

}  // namespace pixvet
