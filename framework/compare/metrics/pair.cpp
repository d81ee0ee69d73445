#include "compare/metrics/pair.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <pixvet/error.hpp>

#include "image/convert.hpp"
#include "image/names.hpp"

namespace pixvet {
namespace {

bool is_opaque(const Image& image) {
    if (!has_alpha(image.info().layout)) return true;
    return with_pixel_type(image.info(), [&]<class T>(T, int channels) {
        const T* values = samples<T>(image, 0);
        for (std::size_t i = channels - 1; i < image.bytes().size() / sizeof(T); i += channels)
            if (values[i] != static_cast<T>(white(image.info().depth))) return false;
        return true;
    });
}

/// An alpha channel that only one image has, and that is opaque, would just water down the means.
Layout common_layout(const Image& one, const Image& other) {
    const Layout first = one.info().layout;
    const Layout second = other.info().layout;
    const bool alpha = (has_alpha(first) && has_alpha(second)) || !is_opaque(one) || !is_opaque(other);
    if (has_colour(first) || has_colour(second)) return alpha ? Layout::rgba : Layout::rgb;
    return alpha ? Layout::gray_alpha : Layout::gray;
}

}  // namespace

ImagePair::ImagePair(const Image& expected, const Image& actual, const Thresholds& thresholds)
    : expected_(expected), actual_(actual) {
    const ImageInfo common{expected.info().size, common_layout(expected, actual),
                           deeper(expected.info().depth, actual.info().depth)};
    if (expected.info() != common) own_expected_ = convert_image(expected, common.layout, common.depth);
    if (actual.info() != common) own_actual_ = convert_image(actual, common.layout, common.depth);
    compared_pixels_ = std::int64_t{common.size.width} * common.size.height;
    if (thresholds.ignore.empty() && !thresholds.mask) return;

    mark_ignored(thresholds);
    if (!own_actual_) own_actual_ = actual;
    const std::size_t pixel_bytes = common.row_bytes() / common.size.width;
    for (std::size_t i = 0; i < ignored_.size(); ++i) {
        if (ignored_[i] == 0) continue;
        std::memcpy(&own_actual_->bytes()[i * pixel_bytes], &this->expected().bytes()[i * pixel_bytes],
                    pixel_bytes);
        --compared_pixels_;
    }
}

void ImagePair::mark_ignored(const Thresholds& thresholds) {
    const auto [width, height] = info().size;
    ignored_.resize(index(0, height));
    for (const Region& region : thresholds.ignore) {
        const auto clipped = [](std::int64_t at, int end) {
            return static_cast<int>(std::clamp<std::int64_t>(at, 0, end));
        };
        const int left = clipped(region.x, width);
        const int right = clipped(std::int64_t{region.x} + region.width, width);
        for (int y = clipped(region.y, height); y < clipped(std::int64_t{region.y} + region.height, height);
             ++y)
            std::fill_n(ignored_.data() + index(left, y), right - left, 1);
    }
    if (!thresholds.mask) return;
    const Image& mask = *thresholds.mask;
    if (mask.info().size != info().size)
        throw InputError(fmt::format("the mask is {}, but the images are {}", to_string(mask.info().size),
                                     to_string(info().size)));
    Image row({{width, 1}, Layout::rgba, Depth::f32});
    for (int y = 0; y < height; ++y) {
        convert_row(mask.info(), mask.row(y), row.info(), row.row(0));
        const float* pixel = samples<float>(row, 0);
        for (int x = 0; x < width; ++x, pixel += 4)
            if (pixel[3] > 0 && std::max({pixel[0], pixel[1], pixel[2]}) > 0) ignored_[index(x, y)] = 1;
    }
}

bool ImagePair::has_same_row(int y) const {
    return std::memcmp(expected().row(y).data(), actual().row(y).data(), info().row_bytes()) == 0;
}

void ImagePair::row_differences(int y, std::span<double> differences) const {
    with_pixel_type(info(), [&]<class T>(T, auto channels) {
        const T* one = samples<T>(expected(), y);
        const T* other = samples<T>(actual(), y);
        for (std::size_t x = 0; x < differences.size(); ++x) {
            decltype(distance(T{}, T{})) worst = 0;
            for (int c = 0; c < channels; ++c)
                worst = std::max(worst, distance(one[x * channels + c], other[x * channels + c]));
            differences[x] = worst;
        }
    });
}

}  // namespace pixvet
