#pragma once

#include <opencv2/core/mat.hpp>
#include <pixvet/filter.hpp>

namespace pixvet {

/// The images of one stage, for Filter::reference(). Each is CV_64F with white at 1, and has the channels of
/// its layout in the order R, G, B, A, not OpenCV's usual B, G, R. Leave the outputs unrounded and unclamped.
/// An array has its plain numbers, and one that is a list is one row.
class PIXVET_API Reference : public Stage {
public:
    using Stage::operator[];
    const cv::Mat& operator[](const ReadOnlyImage& port) const { return mats_.at(&port); }
    cv::Mat& operator[](const WriteOnlyImage& port) { return mats_[&port]; }

    /// For a result that is ill-conditioned in places. If this is set, it is like the output, and multiplies
    /// the tolerance of each value. Infinity allows any number, as where a threshold could go either way.
    cv::Mat& magnification(const WriteOnlyImage& port) { return magnifications_[&port]; }

private:
    friend struct detail::Inside;
    Reference(const Stage& stage, std::map<const Port*, cv::Mat> inputs)
        : Stage(stage), mats_(std::move(inputs)) {}

    std::map<const Port*, cv::Mat> mats_;
    std::map<const Port*, cv::Mat> magnifications_;
};

}  // namespace pixvet
