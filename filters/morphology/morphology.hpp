#pragma once

#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

namespace pixvet::filters {

/// What every filter of this family declares, and its reference.
struct MorphologyFilter : Filter {
    enum class Shape { square = 0, cross = 1, ellipse = 2 };  // as cv::MorphShapes

    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    Param<int> size{this, "size", 3, {1, 255}, "The side of the shape"};
    Param<Shape> shape{this,
                       "shape",
                       Shape::square,
                       {"square", "cross", "ellipse"},
                       "As OpenCV draws it; an even size has its extra pixels above and to the left"};
    // For these shapes, this is the same as OpenCV's default of ignoring what is outside.
    BorderParam border{this, Border::replicate};
    HiddenColourEraser eraser{this};
    Examples examples{this, {"4", "7:ellipse", "5"}};

    cv::Mat element(const Stage& stage) const {
        return cv::getStructuringElement(static_cast<int>(stage[shape]), {stage[size], stage[size]});
    }

    /// One erosion or dilation. cv::morphologyEx takes no border that wraps.
    cv::Mat extreme(const Reference& r, const cv::Mat& image, cv::MorphTypes operation) const {
        return in_strips(image, r[size] / 2, r[border], [&](const cv::Mat& strip, cv::Mat& result) {
            cv::morphologyEx(strip, result, operation, element(r));
        });
    }

    bool call_morphology(const Stage& stage, cv::InputArray input, cv::OutputArray output,
                         cv::MorphTypes operation) const {
        if (stage[border] != Border::replicate) return false;
        cv::morphologyEx(input, output, operation, element(stage));
        return true;
    }
};

}  // namespace pixvet::filters
