#include <pixvet/kit/reference.hpp>

namespace pixvet {
namespace {

Magnified unpremultiplied(const cv::Mat& image, double largest) {
    const int last = image.channels() - 1;
    cv::Mat straight(image.size(), image.type());
    cv::Mat factors(image.size(), image.type());
    cv::parallel_for_({0, image.rows}, [&](const cv::Range& rows) {
        for (int y = rows.start; y < rows.end; ++y) {
            for (int x = 0; x < image.cols; ++x) {
                const double alpha = straight.ptr<double>(y, x)[last] = image.ptr<double>(y, x)[last];
                factors.ptr<double>(y, x)[last] = 1;
                for (int c = 0; c < last; ++c) {
                    const double value = alpha > 0x1p-24 ? image.ptr<double>(y, x)[c] / alpha : 0;
                    straight.ptr<double>(y, x)[c] = value;
                    factors.ptr<double>(y, x)[c] = (largest + std::abs(value)) / std::abs(alpha);
                }
            }
        }
    });
    return {straight, factors};
}

}  // namespace

cv::Mat premultiplied(const cv::Mat& image) {
    if (image.channels() % 2 != 0) return image;
    cv::Mat result = image.mul(repeated(alpha_of(image), image.channels()));
    keep_alpha(image, result);
    return result;
}

cv::Mat premultiplied(const Reference& r, const ReadOnlyImage& src) {
    return is_straight(r.info(src)) ? premultiplied(r[src]) : r[src];
}

void set_from_premultiplied(Reference& r, const WriteOnlyImage& dst, const cv::Mat& image, double largest) {
    r[dst] = image;
    if (!is_straight(r.info(dst))) return;
    const auto [values, factors] = unpremultiplied(image, largest);
    r[dst] = values;
    magnify(r, dst, factors);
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
                       const StripFunction& blur) {
    if (!is_straight(info))
        return {in_strips(image, margin, border, blur), {image.size(), image.type(), cv::Scalar::all(1)}};
    const cv::Mat shown = premultiplied(joined(colours_of(image), weights_of(image, info), info.layout));
    return unpremultiplied(in_strips(shown, margin, border, blur), scale_of(alpha_of(image)));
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

}  // namespace pixvet
