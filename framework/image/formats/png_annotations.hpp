#pragma once

#include <string>
#include <vector>

#include "image/formats/png_chunks.hpp"

namespace pixvet {

/// A block is a chunk. An empty "IDAT" among them stands where the pixels do. What cannot be written back is
/// added to `unwritable`.
Annotations png_annotations(ByteSource& source, const PngOutline& outline,
                            std::vector<std::string>& unwritable);

/// The chunks that hold the page's annotations, with that same mark.
std::vector<Annotations::Block> png_annotation_chunks(const FileSpec& spec);

}  // namespace pixvet
