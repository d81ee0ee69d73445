#pragma once

#include <pixvet/plan.hpp>
#include <pixvet/reference.hpp>

namespace pixvet::filters {

/// What lies beyond the edge of the row `abcd`: `dcb|abcd`, `aaa|abcd`, `cba|abcd`, `bcd|abcd`, or black.
enum class Border { reflect101 = 0, replicate = 1, reflect = 2, wrap = 3, constant = 4 };

struct BorderParam : Param<Border> {
    explicit BorderParam(Filter* owner, Border initial = Border::reflect101);

    /// As a chain spells it.
    const std::string& name_in(const Stage& stage) const { return choices[static_cast<int>(stage[*this])]; }
};

/// The `black` of kernels/common/border.h: transparent if the image has alpha.
std::array<float, 4> black(const ImageInfo& info);

/// A cv::BorderTypes.
int opencv_border(Border border);

/// For references. Applies `operation` to strips of `image`, in parallel. Each strip is a view that has
/// `margin` pixels around it, where OpenCV's filters and shifted() find them.
cv::Mat in_strips(const cv::Mat& image, int margin, Border border,
                  const std::function<void(const cv::Mat& strip, cv::Mat& result)>& operation);

/// The view that is (x, y) away from a strip.
cv::Mat shifted(cv::Mat strip, int x, int y);

}  // namespace pixvet::filters
