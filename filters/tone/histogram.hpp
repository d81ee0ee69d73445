#pragma once

#include <pixvet/kit.hpp>

namespace pixvet::filters {

/// A member of a filter that counts the levels of luma in its port `src`. It leaves out the pixels that
/// straight alpha hides.
class Histogram {
public:
    explicit Histogram(Filter* owner)
        : plain_(owner, "tone/histogram.cl"), tuned_(owner, "tuned/histogram.cl") {}

    /// Returns ints: a count of each level, for each of `tiles` by `tiles` tiles of the size `tile`.
    Scratch add_to(Plan& plan, const ImageInfo& info, int tiles, Size tile) const;

    /// Counts the whole picture, and then launches `kernel` with `counts`, `top`, `pixels` and `weighs`.
    Pass& survey(Plan& plan, const ImageInfo& info, const Kernel& kernel) const;

private:
    Kernel plain_;
    Kernel tuned_;
};

/// For references: those of the `levels` that are counted, of which there may be none.
cv::Mat shown_levels(const Reference& r, const ReadOnlyImage& src, const cv::Mat& levels);

/// For references: how many pixels have each level.
std::vector<double> count_levels(const cv::Mat& levels);

/// For references: the image, with its colours moved by as much as takes its luma from `levels` to `wanted`.
cv::Mat with_luma(const cv::Mat& image, const cv::Mat& levels, const cv::Mat& wanted);

}  // namespace pixvet::filters
