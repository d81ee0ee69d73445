#include "common/border.hpp"

#include <opencv2/core.hpp>

namespace pixvet::filters {

BorderParam::BorderParam(Filter* owner, Border initial)
    : Param(owner, "border", initial, {"reflect101", "replicate", "reflect", "wrap", "constant"},
            "What lies beyond the edges; constant is black") {}

std::array<float, 4> black(const ImageInfo& info) {
    return {0, 0, 0, has_alpha(info.layout) ? 0.0f : 1.0f};
}

int opencv_border(Border border) {
    switch (border) {
        case Border::reflect101: return cv::BORDER_REFLECT_101;
        case Border::replicate: return cv::BORDER_REPLICATE;
        case Border::reflect: return cv::BORDER_REFLECT;
        case Border::wrap: return cv::BORDER_WRAP;
        case Border::constant: return cv::BORDER_CONSTANT;
    }
    return {};
}

cv::Mat in_strips(const cv::Mat& image, int margin, Border border,
                  const std::function<void(const cv::Mat& strip, cv::Mat& result)>& operation) {
    cv::Mat padded;
    cv::copyMakeBorder(image, padded, margin, margin, margin, margin, opencv_border(border));
    cv::Mat whole(image.size(), image.type());
    const int rows = std::max(16, 4 * margin);
    cv::parallel_for_({0, (image.rows + rows - 1) / rows}, [&](const cv::Range& strips) {
        for (int i = strips.start; i < strips.end; ++i) {
            const cv::Rect place(0, i * rows, image.cols, std::min(rows, image.rows - i * rows));
            cv::Mat result;
            operation(padded(place + cv::Point(margin, margin)), result);
            result.copyTo(whole(place));
        }
    });
    return whole;
}

cv::Mat shifted(cv::Mat strip, int x, int y) {
    strip.adjustROI(-y, y, -x, x);
    return strip;
}

}  // namespace pixvet::filters
