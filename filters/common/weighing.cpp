#include "common/weighing.hpp"

#include <opencv2/imgproc.hpp>

#include "graph/inside.hpp"

namespace pixvet::filters {
namespace {

cv::Mat times_weights(const cv::Mat& image) {
    const Layout layout = detail::layout_of(image.channels());
    return premultiplied(joined(colours_of(image), cv::max(alpha_of(image), 0.0), layout));
}

}  // namespace

bool HiddenColourEraser::add_to(Plan& plan, const ReadOnlyImage& src) const {
    if (!is_straight(plan.info(src))) return false;
    const Temporary erased = plan.temporary(plan.info(src));
    plan.launch(kernel_).bind("dst", erased);
    Inside::run_again(plan, Alpha::data).bind("src", erased);
    return true;
}

std::array<float, 2> totals_of(const std::vector<float>& weights) {
    return {static_cast<float>(cv::sum(weights)[0]), static_cast<float>(cv::norm(weights, cv::NORM_L1))};
}

bool sum_keeps_alpha(const ImageInfo& info, double gain) {
    return !has_alpha(info, Alpha::data) &&
           !(has_alpha(info, Alpha::premultiplied) && std::abs(gain - 1) < 1e-3);
}

cv::Mat without_hidden_colour(const Reference& r, const ReadOnlyImage& src) {
    if (!is_straight(r.info(src))) return r[src];
    const cv::Mat alpha = alpha_of(r[src]);
    return joined(colours_of(r[src]).setTo(0, alpha <= 0), alpha, r.info(src).layout);
}

cv::Mat weights_of(const cv::Mat& image, const ImageInfo& info) {
    return is_straight(info) ? cv::max(alpha_of(image), 0.0) : cv::Mat::ones(image.size(), CV_64F);
}

Magnified weighed_mean(const cv::Mat& image, const ImageInfo& info, int margin, Border border,
                       const std::function<void(const cv::Mat& strip, cv::Mat& result)>& blur) {
    if (!is_straight(info))
        return {in_strips(image, margin, border, blur), {image.size(), image.type(), cv::Scalar::all(1)}};
    return unpremultiplied(in_strips(times_weights(image), margin, border, blur), scale_of(alpha_of(image)));
}

void keep_straight_alpha(Reference& r, const ReadOnlyImage& src, const WriteOnlyImage& dst) {
    if (!is_straight(r.info(src))) return;
    const cv::Mat alpha = alpha_of(r[src]), is_hidden = alpha <= 0x1p-24;
    r[src].copyTo(r[dst], is_hidden);
    keep_alpha(r[src], r[dst]);
    // The other weights' errors are small beside the pixel's own only while that is as large as theirs.
    const cv::Mat factors = cv::Mat(scale_of(alpha) / alpha).setTo(HUGE_VAL, is_hidden);
    magnify(r, dst,
            joined(repeated(factors, r[dst].channels() - 1), cv::Mat::ones(alpha.size(), CV_64F),
                   r.info(dst).layout));
}

cv::Mat weighed_sum(const cv::Mat& image, const cv::Mat& matrix, Border border) {
    const auto sums_by = [&, shown = times_weights(image)](const cv::Mat& weights) {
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
    return joined(result, alpha.setTo(0, is_hidden), detail::layout_of(image.channels()));
}

}  // namespace pixvet::filters
