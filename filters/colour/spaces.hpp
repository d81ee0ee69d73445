#pragma once

#include <opencv2/core.hpp>

namespace pixvet::filters {

enum class Space { srgb = 0, linear = 1, hsv = 2, lab = 3, ycrcb = 4 };

/// For references, since cv::cvtColor takes no doubles. `neutral` is the Cr and Cb of gray.
cv::Vec3d from_srgb(const cv::Vec3d& colour, Space space, double neutral);
cv::Vec3d to_srgb(const cv::Vec3d& colour, Space space, double neutral);

}  // namespace pixvet::filters
