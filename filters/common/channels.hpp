#pragma once

#include <opencv2/core.hpp>
#include <pixvet/plan.hpp>
#include <pixvet/reference.hpp>

namespace pixvet::filters {

/// 1 for each colour that the layout has, and else 0. A kernel multiplies by it to keep the others at 0.
std::array<float, 4> colour_mask(Layout layout);

/// A colour as a kernel sees it in that layout: its luma if that is gray, and opaque if it has no alpha.
std::array<float, 4> as_stored(const Colour& colour, Layout layout);

/// Whether its colours count by their alpha when they are mixed.
constexpr bool is_straight(const ImageInfo& info) {
    return has_alpha(info, Alpha::straight);
}

/// 1 if it is_straight(), for a kernel's `weighs`.
constexpr int alpha_flag(const ImageInfo& info) {
    return is_straight(info) ? 1 : 0;
}

constexpr bool has_opacity(const ImageInfo& info) {
    return has_alpha(info.layout) && info.alpha != Alpha::data;
}

/// Whether it has a last channel that an average takes like any other.
constexpr bool has_ordinary_alpha(const ImageInfo& info) {
    return has_alpha(info.layout) && !is_straight(info);
}

/// For a filter that makes pixels transparent: the image, with alpha. Throws InputError if data is in its
/// place.
ImageInfo with_opacity(ImageInfo info);

/// What storing a value in this image may add to its error.
inline Tolerance stage_rounding(const ImageInfo& info) {
    return {info.depth == Depth::f32 ? 0 : 0.6 / white(info.depth)};
}

// The rest is for references. An image's alpha is its second or fourth channel.

/// Without alpha.
cv::Mat colours_of(const cv::Mat& image);

/// One channel, which is all 1 if there is no alpha.
cv::Mat alpha_of(const cv::Mat& image);

/// `count` channels, each a copy of `plane`.
cv::Mat repeated(const cv::Mat& plane, int count);

/// `colours`, and then `alpha` if the layout has it.
cv::Mat joined(const cv::Mat& colours, const cv::Mat& alpha, Layout layout);

/// Gives `result` the alpha of `source`, if that has one.
void keep_alpha(const cv::Mat& source, cv::Mat& result);

/// A colour's values in that layout.
cv::Scalar scalar_of(const Colour& colour, Layout layout);

cv::Mat premultiplied(const cv::Mat& image);

/// The input, premultiplied if it is_straight().
cv::Mat premultiplied(const Reference& r, const ReadOnlyImage& src);

/// Values, and the factors by which their errors have grown.
struct Magnified {
    cv::Mat values;
    cv::Mat factors;
};

/// Divides the colours by alpha. Where that is 2^-24 or less, they are black. `largest` is that of the alphas
/// that went in, or 1 if that is more.
Magnified unpremultiplied(const cv::Mat& image, double largest);

/// Sets the output to `image`, which is unpremultiplied() if the output is_straight().
void set_from_premultiplied(Reference& r, const WriteOnlyImage& dst, const cv::Mat& image, double largest);

/// The largest magnitude in the image, or 1 if that is more. A tolerance is a fraction of the inputs'.
double scale_of(const cv::Mat& image);

/// Multiplies the output's tolerance, for each value or for all. The output must be set.
void magnify(Reference& r, const WriteOnlyImage& dst, const cv::Mat& factors);
void magnify(Reference& r, const WriteOnlyImage& dst, double factor);

/// Allows any colour where `mask`, which has 8 bits and one channel, is set.
void leave_undecided(Reference& r, const WriteOnlyImage& dst, const cv::Mat& mask);

}  // namespace pixvet::filters
