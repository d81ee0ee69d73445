#pragma once

// What keeps the colour that straight alpha hides from the pixels around it.

#include "common/border.hpp"
#include "common/channels.hpp"

namespace pixvet::filters {

/// A member of a filter that takes no mean, and so cannot weigh. It has a transparent pixel count as black.
class HiddenColourEraser {
public:
    explicit HiddenColourEraser(Filter* owner) : kernel_(owner, "colour/erase_hidden.cl") {}

    /// If `src` is_straight(), adds all the filter's launches, for a copy without hidden colour, and returns
    /// true.
    bool add_to(Plan& plan, const ReadOnlyImage& src) const;

private:
    Kernel kernel_;
};

/// The `totals` of kernels/common/weighed_sum.h.
std::array<float, 2> totals_of(const std::vector<float>& weights);

/// Whether a sum whose weights add up to `gain` leaves the last channel as it is. Premultiplied alpha follows
/// its colours unless that would change an opaque picture's.
bool sum_keeps_alpha(const ImageInfo& info, double gain);

/// What weighing adds to the roundings of a separable mean: on each axis, a product, a quotient of 2.5 ulps,
/// and six more to apply it.
constexpr int weighing_roundings(const ImageInfo& info) {
    return is_straight(info) ? 24 : 0;
}

// The rest is for references.

/// The input as HiddenColourEraser leaves it.
cv::Mat without_hidden_colour(const Reference& r, const ReadOnlyImage& src);

/// What each pixel counts for: its alpha, but no less than 0, if the image is_straight(), and else 1.
cv::Mat weights_of(const cv::Mat& image, const ImageInfo& info);

/// The result of `blur`, as in_strips() takes it, with the colours weighed if the image is_straight().
Magnified weighed_mean(const cv::Mat& image, const ImageInfo& info, int margin, Border border,
                       const std::function<void(const cv::Mat& strip, cv::Mat& result)>& blur);

/// For a mean that is weighed by likeness too, and in which a pixel's own weight is its alpha. If the input
/// is_straight(), gives the output its alpha, and allows any colour where that is 2^-24 or less.
void keep_straight_alpha(Reference& r, const ReadOnlyImage& src, const WriteOnlyImage& dst);

/// cv::filter2D for straight alpha, as docs/chains.md defines it. The result's alpha is the window's mean.
cv::Mat weighed_sum(const cv::Mat& image, const cv::Mat& matrix, Border border);

}  // namespace pixvet::filters
