#pragma once

#include <string>
#include <vector>

#include "image/formats/jpeg_segments.hpp"

namespace pixvet {

/// A block is named "COM", or "APP0" to "APP15". What cannot be written back is added to `unwritable`.
Annotations jpeg_annotations(const std::vector<JpegSegment>& segments, std::vector<std::string>& unwritable);

/// The segments that hold the page's annotations. Throws CodecError if its EXIF data do not fit one.
std::vector<JpegSegment> jpeg_segments_of(const FileSpec& spec);

}  // namespace pixvet
