#include "common/channels.hpp"

#include <pixvet/error.hpp>

#include "image/names.hpp"

namespace pixvet::filters {

std::array<float, 4> colour_mask(Layout layout) {
    const float colour = has_colour(layout) ? 1 : 0;
    return {1, colour, colour, 0};
}

std::array<float, 4> as_stored(const Colour& colour, Layout layout) {
    const auto [red, green, blue, alpha] = colour;
    const auto opacity = static_cast<float>(has_alpha(layout) ? alpha : 1);
    if (!has_colour(layout))
        return {static_cast<float>(0.299 * red + 0.587 * green + 0.114 * blue), 0, 0, opacity};
    return {static_cast<float>(red), static_cast<float>(green), static_cast<float>(blue), opacity};
}

ImageInfo with_opacity(ImageInfo info) {
    if (has_alpha(info, Alpha::data))
        throw InputError(
            "it sets alpha, but the picture's last channel is data; drop that first with format=rgb or "
            "format=gray, or take it for alpha with format=alpha=straight");
    info.layout = layout_with(has_colour(info.layout), true);
    return info;
}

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

cv::Mat premultiplied(const cv::Mat& image) {
    if (image.channels() % 2 != 0) return image;
    cv::Mat result = image.mul(repeated(alpha_of(image), image.channels()));
    keep_alpha(image, result);
    return result;
}

cv::Mat premultiplied(const Reference& r, const ReadOnlyImage& src) {
    return is_straight(r.info(src)) ? premultiplied(r[src]) : r[src];
}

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

void set_from_premultiplied(Reference& r, const WriteOnlyImage& dst, const cv::Mat& image, double largest) {
    r[dst] = image;
    if (!is_straight(r.info(dst))) return;
    const auto [values, factors] = unpremultiplied(image, largest);
    r[dst] = values;
    magnify(r, dst, factors);
}

double scale_of(const cv::Mat& image) {
    return std::max(1.0, cv::norm(image, cv::NORM_INF));
}

void magnify(Reference& r, const WriteOnlyImage& dst, const cv::Mat& factors) {
    cv::Mat& all = r.magnification(dst);
    all = all.empty() ? factors : cv::Mat(all.mul(factors));
}

void magnify(Reference& r, const WriteOnlyImage& dst, double factor) {
    if (factor != 1) magnify(r, dst, cv::Mat(r[dst].size(), r[dst].type(), cv::Scalar::all(factor)));
}

void leave_undecided(Reference& r, const WriteOnlyImage& dst, const cv::Mat& mask) {
    cv::Scalar any = cv::Scalar::all(HUGE_VAL);
    if (r[dst].channels() % 2 == 0) any[r[dst].channels() - 1] = 1;
    magnify(r, dst, cv::Mat(r[dst].size(), r[dst].type(), cv::Scalar::all(1)).setTo(any, mask));
}

}  // namespace pixvet::filters
