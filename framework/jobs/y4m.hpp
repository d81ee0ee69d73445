#pragma once

#include "jobs/raw_format.hpp"

namespace pixvet {

/// The line that begins a YUV4MPEG2 stream.
struct Y4mHeader {
    Size size;
    RawFormat format;
    std::vector<std::string> tags{"F25:1", "Ip"};  ///< all but the size, as they were read

    /// Throws InputError.
    static Y4mHeader parse(std::string_view line);

    /// Turns the shape of its pixels.
    void transpose();
    /// For frames that are resized. Square pixels stay so, and others keep the picture's shape on a screen.
    void stretch(Size from, Size to);

    /// For frames of another size and format, with the tags that still hold. Throws InputError.
    std::string line_for(Size frames, const RawFormat& pixels) const;
};

}  // namespace pixvet
