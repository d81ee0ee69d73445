#pragma once

#include <string>
#include <vector>

#include "image/formats/exif.hpp"
#include "image/formats/tiff/fields.hpp"

// In a TIFF file, EXIF's first directory is the picture's own, and the others hang from that.

namespace pixvet {

/// Whether EXIF data carry that field of a picture's directory to other formats.
bool is_shared_with_exif(std::uint32_t tag);

/// EXIF data of the fields `shared`, and of the directories that the current picture of `page` leads to.
/// `reader` is another handle on the file, which goes to those.
std::string exif_of_tiff(const TiffFile& page, TiffFile& reader, const std::vector<TiffField>& shared,
                         std::vector<std::string>& unwritable);

/// Whether the data have parts that only a big-endian file gives their meaning.
bool exif_needs_big_endian(std::string_view exif);

/// Before anything else is written. A maker note's offsets count from the start of the EXIF data, and in TIFF
/// from that of the file, so a copy goes where they lead.
void place_maker_note(Sink& sink, std::string_view exif);

/// Before any field of the page is set: writes the directories, and sets the page's own fields.
void write_exif_directories(TiffFile& file, std::string_view exif);

}  // namespace pixvet
