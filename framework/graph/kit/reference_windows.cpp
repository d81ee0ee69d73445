#include <algorithm>
#include <pixvet/kit/reference.hpp>

namespace pixvet {

cv::Mat in_strips(const cv::Mat& image, int margin, Border border, const StripFunction& operation) {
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

}  // namespace pixvet
