#pragma once

#include <cstddef>
#include <pixvet/image.hpp>
#include <span>

#include "image/raster.hpp"

namespace pixvet {

/// The same picture in another layout and depth. White stays white and no gamma is applied. An integer is
/// rounded and clamped, and NaN gives 0. Colour becomes gray by the weights of Rec. 601. Alpha is added as
/// opaque, and lost by blending onto white unless it is data.
Image convert_image(const Image& image, Layout layout, Depth depth);

/// Every channel of every pixel, and back again. Integers are rounded and clamped as above.
std::vector<double> code_values(const Image& image);
Image from_code_values(const ImageInfo& info, const std::vector<double>& values);

/// Each sample keeps its value, with no regard to white. An integer is rounded and clamped as above.
void convert_samples(SampleType from, std::span<const std::byte> source, SampleType to,
                     std::span<std::byte> target);
Raster convert_samples(const Raster& raster, SampleType type);

/// The first of the samples that a float cannot hold, and what to say of it.
std::optional<long double> find_inexact(SampleType type, std::span<const std::byte> samples);
std::string describe_inexact(SampleType type, long double value);

/// `count` bands from `first`, with the same values. Samples that are no Depth become floats.
Image image_of_bands(const Raster& raster, int first, int count);

/// As convert_row() for any type, and so for up to four bands.
Raster convert_raster(const Raster& raster, const RasterInfo& info);

/// convert_image() for one row, which also turns straight alpha into premultiplied alpha and back. Both rows
/// have `from`'s width. They may be the same memory if only the kind of alpha differs.
void convert_row(const ImageInfo& from, std::span<const std::byte> source, const ImageInfo& to,
                 std::span<std::byte> target);

}  // namespace pixvet
