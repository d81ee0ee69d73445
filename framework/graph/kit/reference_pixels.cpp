#include <algorithm>
#include <pixvet/kit/reference.hpp>

namespace pixvet {

namespace {

cv::Vec4d load(const double* values, Layout layout) {
    const int step = has_colour(layout) ? 1 : 0;
    return {values[0], values[step], values[2 * step],
            has_alpha(layout) ? values[channel_count(layout) - 1] : 1};
}

void store(const cv::Vec4d& pixel, double* values, Layout layout) {
    std::copy_n(pixel.val, channel_count(layout), values);
    if (layout == Layout::gray_alpha) values[1] = pixel[3];
}

cv::Vec4d magnification_at(const cv::Vec4d& pixel, const cv::Vec4d& result, Tolerance tolerance,
                           const PixelFunction& function) {
    const double scale = std::max(1.0, cv::norm(pixel, cv::NORM_INF));
    const double step = tolerance.arithmetic * scale;
    cv::Vec4d factors;
    for (int c = 0; c < 4; ++c) factors[c] = std::max(1.0, std::abs(result[c])) / scale;
    for (int moved = 0; moved < 3; ++moved) {
        cv::Vec4d nudge;
        nudge[moved] = step;
        const cv::Vec4d up = function(pixel + nudge) - result;
        const cv::Vec4d down = function(pixel - nudge) - result;
        for (int c = 0; c < 4; ++c) factors[c] += std::max(std::abs(up[c]), std::abs(down[c])) / step;
    }
    return factors;
}

}  // namespace

void map_pixels(Reference& r, const ReadOnlyImage& src, const WriteOnlyImage& dst, Tolerance tolerance,
                const PixelFunction& function) {
    const cv::Mat& in = r[src];
    const Layout from = r.info(src).layout;
    const Layout to = r.info(dst).layout;
    cv::Mat& out = r[dst] = cv::Mat(in.size(), CV_64FC(channel_count(to)));
    cv::Mat& factors = r.magnification(dst) = cv::Mat(out.size(), out.type());
    cv::parallel_for_({0, in.rows}, [&](const cv::Range& rows) {
        for (int y = rows.start; y < rows.end; ++y) {
            for (int x = 0; x < in.cols; ++x) {
                const cv::Vec4d pixel = load(in.ptr<double>(y, x), from);
                const cv::Vec4d result = function(pixel);
                store(result, out.ptr<double>(y, x), to);
                store(magnification_at(pixel, result, tolerance, function), factors.ptr<double>(y, x), to);
            }
        }
    });
}

PixelFunction each_colour(std::function<double(double)> curve) {
    return [curve = std::move(curve)](const cv::Vec4d& v) {
        return cv::Vec4d(curve(v[0]), curve(v[1]), curve(v[2]), v[3]);
    };
}

bool look_up(cv::InputArray input, cv::OutputArray output, const std::function<double(double)>& curve) {
    if (input.depth() != CV_8U) return false;
    cv::Mat_<uchar> table(1, 256);
    for (int i = 0; i < 256; ++i) table(i) = cv::saturate_cast<uchar>(255 * curve(i / 255.0));
    cv::LUT(input, table, output);
    return true;
}

}  // namespace pixvet
