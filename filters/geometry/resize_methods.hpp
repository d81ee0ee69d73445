#pragma once

#include <opencv2/core.hpp>

#include "resampling.hpp"

namespace pixvet::filters {

enum class ResizeMethod { smooth = 0, nearest = 1, linear = 2, cubic = 3, area = 4, lanczos = 5 };

/// The part of one axis that the result covers, in the source's pixels from its edge.
struct Span {
    double start = 0;
    double length = 0;
};

/// For the kernel: one axis, from `sources` places to `results`.
Taps resize_taps(ResizeMethod method, int sources, Span span, int results);

/// For the reference, since cv::resize has its positions and weights in floats: `image` with that many rows.
cv::Mat resized_rows(const cv::Mat& image, ResizeMethod method, Span part, int rows);

}  // namespace pixvet::filters
