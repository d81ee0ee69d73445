#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <pixvet/kit/reference.hpp>

namespace pixvet {

cv::Mat colours_of(const cv::Mat& image) {
    if (image.channels() % 2 != 0) return image;
    return image.reshape(1, image.rows * image.cols)
        .colRange(0, image.channels() - 1)
        .clone()
        .reshape(image.channels() - 1, image.rows);
}

cv::Mat alpha_of(const cv::Mat& image) {
    cv::Mat alpha(image.size(), CV_64F, 1.0);
    if (image.channels() % 2 == 0) cv::extractChannel(image, alpha, image.channels() - 1);
    return alpha;
}

cv::Mat repeated(const cv::Mat& plane, int count) {
    cv::Mat result;
    cv::merge(std::vector(count, plane), result);
    return result;
}

cv::Mat joined(const cv::Mat& colours, const cv::Mat& alpha, Layout layout) {
    if (!has_alpha(layout)) return colours;
    cv::Mat result;
    cv::merge(std::vector{colours, alpha}, result);
    return result;
}

void keep_alpha(const cv::Mat& source, cv::Mat& result) {
    if (source.channels() % 2 != 0) return;
    const std::vector from_to{source.channels() - 1, result.channels() - 1};
    cv::mixChannels(source, result, from_to);
}

cv::Scalar scalar_of(const Colour& colour, Layout layout) {
    const cv::Scalar all(colour[0], colour[1], colour[2], colour[3]);
    return has_colour(layout) ? all : cv::Scalar(all.dot({0.299, 0.587, 0.114, 0}), colour[3]);
}

cv::Mat luma_levels(const cv::Mat& image, Depth depth) {
    cv::Mat levels;
    cv::Mat_<double> codes = colours_of(image).reshape(1) * (depth == Depth::f32 ? 65536 : white(depth));
    if (depth == Depth::f32)
        codes.forEach([](double& code, const int*) { code = std::floor(std::clamp(code, 0.0, 65535.0)); });
    codes.reshape(image.channels() < 3 ? 1 : 3).convertTo(levels, depth == Depth::u8 ? CV_8U : CV_16U);
    if (levels.channels() == 3) cv::cvtColor(levels, levels, cv::COLOR_RGB2GRAY);
    return levels;
}

}  // namespace pixvet
