#pragma once

#include <opencv2/core.hpp>
#include <pixvet/kit/alpha.hpp>
#include <pixvet/kit/border.hpp>
#include <pixvet/reference.hpp>

// For Filter::reference() and Filter::tolerance(). None of it shares code with a kernel. Images are as
// Reference has them, so alpha is the second of two channels or the fourth of four.

namespace pixvet {

// Channels

/// Without alpha.
PIXVET_API cv::Mat colours_of(const cv::Mat& image);

/// One channel, which is all 1 if there is no alpha.
PIXVET_API cv::Mat alpha_of(const cv::Mat& image);

/// `count` channels, each a copy of `plane`.
PIXVET_API cv::Mat repeated(const cv::Mat& plane, int count);

/// `colours`, and then `alpha` if the layout has it.
PIXVET_API cv::Mat joined(const cv::Mat& colours, const cv::Mat& alpha, Layout layout);

/// Gives `result` the alpha of `source`, if that has one.
PIXVET_API void keep_alpha(const cv::Mat& source, cv::Mat& result);

/// A colour's values in that layout.
PIXVET_API cv::Scalar scalar_of(const Colour& colour, Layout layout);

/// The level of each pixel's luma, as CV_8U or CV_16U; see <pixvet/kit/levels.hpp>.
PIXVET_API cv::Mat luma_levels(const cv::Mat& image, Depth depth);

// Tolerances

/// What storing a value in this image, as between two passes, may add to its error.
constexpr Tolerance stage_rounding(const ImageInfo& info) {
    return {info.depth == Depth::f32 ? 0 : 0.6 / white(info.depth)};
}

/// The largest magnitude in the image, or 1 if that is more. A tolerance is a fraction of the inputs'.
PIXVET_API double scale_of(const cv::Mat& image);

/// Multiplies the output's tolerance, for each value or for all. The output must be set.
PIXVET_API void magnify(Reference& r, const WriteOnlyImage& dst, const cv::Mat& factors);
PIXVET_API void magnify(Reference& r, const WriteOnlyImage& dst, double factor);

/// Allows any colour where `mask`, which has 8 bits and one channel, is set.
PIXVET_API void leave_undecided(Reference& r, const WriteOnlyImage& dst, const cv::Mat& mask);

// Functions of one pixel

using PixelFunction = std::function<cv::Vec4d(const cv::Vec4d&)>;

/// Sets the output to `function` of each pixel, which it gets as R, G, B, A, with gray in all three. Several
/// threads call it. The tolerance is magnified by how far the result moves when each colour moves by
/// `tolerance`, so steep curves and steps get what they need and no other pixel does.
PIXVET_API void map_pixels(Reference& r, const ReadOnlyImage& src, const WriteOnlyImage& dst,
                           Tolerance tolerance, const PixelFunction& function);

/// Applies `curve` to each colour, and keeps alpha.
PIXVET_API PixelFunction each_colour(std::function<double(double)> curve);

/// For call_opencv(): applies a curve to 8 bits with cv::LUT. Returns false for other depths.
PIXVET_API bool look_up(cv::InputArray input, cv::OutputArray output,
                        const std::function<double(double)>& curve);

// Functions of a window

/// Makes `result` of the strip's size and type. OpenCV's filters and shifted() find the pixels around it.
using StripFunction = std::function<void(const cv::Mat& strip, cv::Mat& result)>;

/// Applies `operation` to strips of `image`, in parallel. Each is a view with `margin` pixels around it, so
/// every border works with every one of OpenCV's filters.
PIXVET_API cv::Mat in_strips(const cv::Mat& image, int margin, Border border, const StripFunction& operation);

/// The view that is (x, y) away from a strip.
PIXVET_API cv::Mat shifted(cv::Mat strip, int x, int y);

// Straight alpha

/// The input as a HiddenColourEraser leaves it.
PIXVET_API cv::Mat without_hidden_colour(const Reference& r, const ReadOnlyImage& src);

/// With the colours multiplied by alpha.
PIXVET_API cv::Mat premultiplied(const cv::Mat& image);

/// The input, premultiplied if it is_straight().
PIXVET_API cv::Mat premultiplied(const Reference& r, const ReadOnlyImage& src);

/// Sets the output to `image`. If the output is_straight(), the colours are divided by alpha, which magnifies
/// the tolerance, and are black where that is 2^-24 or less. `largest` is the scale_of() the alphas that went
/// in.
PIXVET_API void set_from_premultiplied(Reference& r, const WriteOnlyImage& dst, const cv::Mat& image,
                                       double largest);

/// What each pixel counts for: its alpha, but no less than 0, if the image is_straight(), and else 1.
PIXVET_API cv::Mat weights_of(const cv::Mat& image, const ImageInfo& info);

/// Values, and the factors by which their errors have grown, for magnify().
struct Magnified {
    cv::Mat values;
    cv::Mat factors;
};

/// The result of `blur` in_strips(), in which each colour counts by weights_of() its pixel.
PIXVET_API Magnified weighed_mean(const cv::Mat& image, const ImageInfo& info, int margin, Border border,
                                  const StripFunction& blur);

/// What weighing adds to the roundings of a separable mean: on each axis, a product, a quotient of 2.5 ulps,
/// and six more to apply it.
constexpr int weighing_roundings(const ImageInfo& info) {
    return is_straight(info) ? 24 : 0;
}

/// For a mean that is weighed by likeness too, and in which a pixel's own weight is its alpha. If the input
/// is_straight(), gives the output its alpha, and allows any colour where that is 2^-24 or less.
PIXVET_API void keep_straight_alpha(Reference& r, const ReadOnlyImage& src, const WriteOnlyImage& dst);

}  // namespace pixvet
