#pragma once

#include <string>
#include <utility>
#include <vector>

#include "image/rows.hpp"

// libpng's own handling of these chunks drops profiles that it dislikes, and sees those after the pixels too
// late.

namespace pixvet {

/// Adds the profile, the resolution, the orientation and a note on animation, from any part of a PNG file.
/// False if the file ends early. Throws CodecError if one of those chunks fails its checksum.
bool read_png_chunks(ByteSource& source, StoredHeader& header);

/// The name and the data of each chunk that says the same.
std::vector<std::pair<std::string, std::string>> png_chunks_of(const Metadata& metadata);

}  // namespace pixvet
