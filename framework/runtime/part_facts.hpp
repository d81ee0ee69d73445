#pragma once

#include "runtime/lowered_launch.hpp"

namespace pixvet {

/// The index of the image with this number in the plan.
int place_among(const std::vector<LoweredImage>& images, std::size_t image);

/// Why the launch cannot be lowered, if its summary shows that. Else empty.
std::string plain_obstacle(const CheckedLaunch& checked);

/// With no constants. `images` has all of the launch's.
KernelPart facts_of(const CheckedLaunch& checked, const DeviceInfo& device,
                    const std::vector<LoweredImage>& images);

/// Gives loop bounds their values, and each mode one that stands for all that the kernel cannot tell from it.
void add_constants(const CheckedLaunch& checked, const Survey& survey, KernelPart& part);

/// For a tuned window, which is fused as the text that it is written in.
KernelPart facts_of_window(const Part& part, const DeviceInfo& device,
                           const std::vector<LoweredImage>& images);

}  // namespace pixvet
