#pragma once

#include <vector>

#include "image/formats/tiff/file.hpp"

namespace pixvet {

/// Where one of a file's pictures is.
struct TiffPicture {
    std::uint64_t directory = 0;  ///< its offset, or 0 if it is damaged
    Role role = Role::page;
    int slice = 0;  ///< a stack may have one directory: as a volume, or as ImageJ stores a large one
};

struct TiffPictures {
    std::vector<TiffPicture> list;
    bool is_cut = false;  ///< the file ends before one of them does
};

/// Those of the main chain of directories, and then those that their SubIFDs lead to.
TiffPictures find_tiff_pictures(ByteSource& source);

/// Of the current directory: its strips or tiles, and whether the file is long enough for one.
std::uint32_t count_of_blocks(TIFF* tiff);
bool holds_block(ByteSource& source, TIFF* tiff, std::uint32_t index);

}  // namespace pixvet
