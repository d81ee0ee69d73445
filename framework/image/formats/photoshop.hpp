#pragma once

#include <string>
#include <string_view>

namespace pixvet {

/// Photoshop's image resources, which also carry IPTC data, less the thumbnails and the copies of EXIF and
/// XMP data. Anything else is given back as it is.
std::string without_photoshop_thumbnails(std::string_view resources);

}  // namespace pixvet
