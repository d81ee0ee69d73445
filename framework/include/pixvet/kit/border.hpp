#pragma once

#include <pixvet/filter.hpp>

// For a filter that reads beyond its input's edges. Its kernel does so with <pixvet/border.h>.

namespace pixvet {

/// What lies beyond the edge of the row `abcd`: `dcb|abcd`, `aaa|abcd`, `cba|abcd`, `bcd|abcd`, or black.
enum class Border { reflect101 = 0, replicate = 1, reflect = 2, wrap = 3, constant = 4 };

/// The parameter `border`, which reaches a kernel's `int border`.
struct PIXVET_API BorderParam : Param<Border> {
    explicit BorderParam(Filter* owner, Border initial = Border::reflect101);
};

/// The colour of a constant border, for a kernel's `float4 black`. It is transparent if the image has alpha.
constexpr std::array<float, 4> black(const ImageInfo& info) {
    return {0, 0, 0, has_alpha(info.layout) ? 0.0f : 1.0f};
}

/// A cv::BorderTypes.
PIXVET_API int opencv_border(Border border);

}  // namespace pixvet
