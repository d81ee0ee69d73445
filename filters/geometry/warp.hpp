#pragma once

#include <pixvet/kit.hpp>

namespace pixvet::filters {

/// Binds the BILINEAR_PARAMETERS of kernels/geometry/bilinear.h, but for `border`.
Pass& bind_bilinear(Pass& pass, const ImageInfo& source);

/// On each axis, the position and its fraction, on a slope of up to 2; then the complements, the weight, its
/// product and three sums. Alpha adds a product, a reciprocal of 2.5 ulps, and another product.
inline Tolerance bilinear_tolerance(const ImageInfo& source) {
    return roundings(is_straight(source) ? 18 : 11);
}

/// Adds a launch of kernels/geometry/affine.cl. Throws InputError if the matrix reaches too far.
void launch_affine(Plan& plan, const Kernel& kernel, const ImageInfo& source, Size size,
                   const cv::Matx23d& to_source);

/// For references, since OpenCV's warps round positions to 1/32 pixel. Sets each pixel of the output to the
/// source's colour at `to_source` of it.
void warp(Reference& r, const ReadOnlyImage& src, const WriteOnlyImage& dst, Border border,
          const std::function<cv::Vec2d(int x, int y)>& to_source);

/// For references. Widens the tolerance for positions that are off by `roundings` of a pixel.
void magnify_by_position(Reference& r, const WriteOnlyImage& dst,
                         const std::function<double(int x, int y)>& roundings);

}  // namespace pixvet::filters
