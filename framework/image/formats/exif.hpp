#pragma once

#include <string>
#include <string_view>

#include "image/rows.hpp"

namespace pixvet {

/// What JPEG puts before EXIF data. Some programs do so in other formats too.
inline constexpr std::string_view exif_signature("Exif\0\0", 6);

/// Takes the orientation and the resolution, where `header` has none yet. What is damaged is passed over.
void apply_exif(std::string_view exif, StoredHeader& header);

/// EXIF data that give nothing else.
std::string exif_of(const Resolution& resolution);

}  // namespace pixvet
