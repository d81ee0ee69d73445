#include <algorithm>
#include <cmath>

#include "resize_methods.hpp"

namespace pixvet::filters {

namespace {

double sinc(double x) {
    return x == 0 ? 1 : std::sin(CV_PI * x) / (CV_PI * x);
}

/// Of the source's row from `row` to `row + 1`, for a result that covers `top` to `bottom` of the source.
double weight_of(ResizeMethod method, int row, double top, double bottom) {
    constexpr double a = -0.75;
    const double d = std::abs(row + 0.5 - (top + bottom) / 2), wide = d / std::max(bottom - top, 1.0);
    switch (method) {
        case ResizeMethod::smooth: return wide < 3 ? sinc(wide) * sinc(wide / 3) : 0;
        // A centre right between two rows takes the later, however it was rounded.
        case ResizeMethod::nearest: return cvFloor((top + bottom) / 2 + 1e-7) == row ? 1 : 0;
        case ResizeMethod::linear: return std::max(1 - d, 0.0);
        case ResizeMethod::cubic:
            return d <= 1  ? (a + 2) * d * d * d - (a + 3) * d * d + 1
                   : d < 2 ? a * (d - 1) * (d - 2) * (d - 2)
                           : 0;
        case ResizeMethod::area:
            return std::max(std::min(bottom, row + 1.0) - std::max<double>(top, row), 0.0);
        default: return d < 4 ? sinc(d) * sinc(d / 4) : 0;
    }
}

}  // namespace

cv::Mat resized_rows(const cv::Mat& image, ResizeMethod method, Span part, int rows) {
    cv::Mat result = cv::Mat::zeros(rows, image.cols, image.type());
    const double span = part.length / rows;
    const int margin = 4 * cvCeil(span);
    cv::parallel_for_({0, rows}, [&](const cv::Range& range) {
        for (int y = range.start; y < range.end; ++y) {
            double total = 0;
            const double top = part.start + y * span, bottom = part.start + (y + 1) * span;
            for (int row = cvFloor(top) - margin; row <= bottom + margin; ++row) {
                const double weight = weight_of(method, row, top, bottom);
                if (weight == 0) continue;
                cv::scaleAdd(image.row(cv::borderInterpolate(row, image.rows, cv::BORDER_REPLICATE)), weight,
                             result.row(y), result.row(y));
                total += weight;
            }
            result.row(y) /= total;
        }
    });
    return result;
}

}  // namespace pixvet::filters
