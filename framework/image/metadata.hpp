#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "image/colour_space.hpp"
#include "image/raster.hpp"

namespace pixvet {

/// Pixels an inch.
struct Resolution {
    double x = 0;
    double y = 0;
    bool operator==(const Resolution&) const = default;
};

/// What a file says besides its pixels' meaning: who made it, when and where. It may be private, so it is
/// read and written only on request.
struct Annotations {
    /// A part that only its own format has, such as a PNG chunk, a JPEG segment or a TIFF field.
    struct Block {
        std::string name;
        std::string bytes;
        bool operator==(const Block&) const = default;
    };

    std::string exif;  ///< from its TIFF header on
    std::string xmp;
    std::string format;  ///< the name of the codec that the blocks are of
    std::vector<Block> blocks;

    bool operator==(const Annotations&) const = default;
};

/// What a file says of a picture, and an output keeps.
struct Metadata {
    ColourSpace colour;
    std::optional<Resolution> resolution;
    /// One for each band, if they are not gray or RGB with at most one more. A name may be empty.
    std::vector<std::string> band_names;
    Annotations annotations;

    // How the file that an Image is from stored it.
    std::optional<SampleType> type;  ///< if that is no Depth, so that the image has floats in its place
    Alpha alpha = Alpha::straight;
    bool may_have_alpha = false;  ///< its last band counts as data only since the format cannot say

    bool operator==(const Metadata&) const = default;
};

/// From pixels a unit of `inches`. Nothing unless both are positive and plausible.
std::optional<Resolution> resolution_from(double x, double y, double inches);

/// From whole pixels a metre, which cannot say 300 an inch exactly, but mean it.
std::optional<Resolution> resolution_from_metres(std::int64_t x, std::int64_t y);
std::uint32_t pixels_a_metre(double pixels_an_inch);

}  // namespace pixvet
