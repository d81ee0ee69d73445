#pragma once

#include <pixvet/kit.hpp>

// For sums whose weights may have any sign, and need not add up to 1.

namespace pixvet::filters {

/// Whether a sum whose weights add up to `gain` leaves the last channel as it is. Premultiplied alpha follows
/// its colours unless that would change an opaque picture's.
bool sum_keeps_alpha(const ImageInfo& info, double gain);

/// For references: cv::filter2D for straight alpha, as docs/chains.md defines it. The result's alpha is the
/// window's mean.
cv::Mat weighed_sum(const cv::Mat& image, const cv::Mat& matrix, Border border);

}  // namespace pixvet::filters
