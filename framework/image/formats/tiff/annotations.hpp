#pragma once

#include <string>
#include <vector>

#include "image/formats/tiff/description.hpp"
#include "image/formats/tiff/file.hpp"

namespace pixvet {

/// Of the current picture of `page`. `reader` is another handle on the file. What cannot be written back is
/// added to `unwritable`. A resolution that Metadata cannot hold, such as ImageJ's, is among them.
Annotations tiff_annotations(const TiffFile& page, TiffFile& reader, const TiffShape& shape,
                             bool has_resolution, std::vector<std::string>& unwritable);

/// Before any other field of the page is set. Throws CodecError rather than write what would be false.
void write_tiff_annotations(TiffFile& file, const FileSpec& spec);

/// Whether they have bytes that only a big-endian file gives their meaning.
bool needs_big_endian(const Annotations& annotations);

/// Whether they have integers that only BigTIFF holds.
bool has_long_integers(const Annotations& annotations);

/// Whether they describe a stack for ImageJ.
bool has_imagej_stack(const FileSpec& spec);

}  // namespace pixvet
