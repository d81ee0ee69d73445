#include "weighed_sum.hpp"

#include <opencv2/imgproc.hpp>

namespace pixvet::filters {

bool sum_keeps_alpha(const ImageInfo& info, double gain) {
    return !has_alpha(info, Alpha::data) &&
           !(has_alpha(info, Alpha::premultiplied) && std::abs(gain - 1) < 1e-3);
}

cv::Mat weighed_sum(const cv::Mat& image, const cv::Mat& matrix, Border border) {
    const Layout layout = layout_with(image.channels() > 2, true);
    const cv::Mat shown = premultiplied(joined(colours_of(image), cv::max(alpha_of(image), 0.0), layout));
    const auto sums_by = [&](const cv::Mat& weights) {
        return in_strips(
            shown, std::max(matrix.cols, matrix.rows) / 2, border,
            [&](const cv::Mat& strip, cv::Mat& sums) { cv::filter2D(strip, sums, CV_64F, weights); });
    };
    const cv::Mat sums = sums_by(matrix);
    const cv::Mat means = sums_by(cv::abs(matrix) / std::max(cv::norm(matrix, cv::NORM_L1), DBL_MIN));
    const int colours = image.channels() - 1;
    const double gain = cv::sum(matrix)[0];
    cv::Mat alpha = alpha_of(means);
    const cv::Mat mean = colours_of(means) / repeated(alpha, colours);
    cv::Mat result = gain * mean + (colours_of(sums) - mean.mul(repeated(alpha_of(sums), colours))) /
                                       repeated(alpha, colours);
    // With a large matrix, cv::filter2D takes Fourier transforms, and leaves no exact 0.
    const cv::Mat is_hidden = alpha <= 1e-13 * scale_of(alpha_of(image));
    cv::Mat(gain * colours_of(image)).copyTo(result, is_hidden);
    return joined(result, alpha.setTo(0, is_hidden), layout);
}

}  // namespace pixvet::filters
