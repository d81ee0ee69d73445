#pragma once

#include <pixvet/image.hpp>
#include <string>
#include <string_view>

namespace pixvet {

/// How the pixels of a raw frame lie.
struct RawFormat {
    std::string name;  ///< as it was given
    Layout layout = Layout::rgb;
    Depth depth = Depth::u8;
    Order order = Order::rgb;

    ImageInfo info(Size size) const { return {size, layout, depth}; }
};

/// Takes FFmpeg's names of packed formats, and pixvet's own. Throws InputError.
RawFormat parse_raw_format(std::string_view name);

}  // namespace pixvet
