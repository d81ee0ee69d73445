#pragma once

#include <vector>

#include "image/rows.hpp"

namespace pixvet {

/// In the order in which they are offered a file to recognise.
const std::vector<Codec>& codecs();

Codec avif_codec();
Codec bmp_codec();
Codec exr_codec();
Codec gif_codec();
Codec hdr_codec();
Codec heic_codec();
Codec jpeg_codec();
Codec jxl_codec();
Codec npy_codec();
Codec pfm_codec();
Codec png_codec();
Codec tga_codec();
Codec tiff_codec();
Codec webp_codec();
/// The first reads every kind, and each writes one.
std::vector<Codec> pnm_codecs();

}  // namespace pixvet
