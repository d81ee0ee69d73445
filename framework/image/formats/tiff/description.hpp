#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "image/rows.hpp"

// ImageJ, OME and tifffile say in a page's description how the file's pages make up an array.

namespace pixvet {

/// What a page was when its annotations were read.
struct TiffShape {
    Size size;
    int bands = 1;
    SampleType type = SampleType::u8;
    int pages = 1;  ///< of the file
    bool is_planar = false;
    Orientation orientation = Orientation::upright;

    /// As a block of annotations.
    static constexpr const char* name = "shape";
    static TiffShape from(const std::string& bytes);
    std::string bytes() const;
};

bool describes_array(std::string_view description);

/// How many pictures follow each other in the strips of its one directory.
std::int64_t pictures_in_one_directory(std::string_view description, bool is_alone,
                                       std::uint64_t samples_each);

/// Makes it true of the new page. Throws CodecError if that cannot be done.
std::string updated_description(std::string description, const TiffShape& old, const FileSpec& spec);

}  // namespace pixvet
