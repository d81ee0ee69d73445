#pragma once

#include <pixvet/image.hpp>

#include "check/pixel_format.hpp"

namespace pixvet {

/// How an image lies on a device. Gray has one channel and every other layout four, since no driver need
/// offer three.
struct Storage {
    enum Kind { image = 0, buffer = 1 };  // the low bit of a MemoryId

    Kind kind = image;
    Size size;
    int channels = 4;
    Depth depth = Depth::u8;
    Texel texel =
        Texel::floating;  ///< any other makes an image of integers, with as many bits as the depth has

    Storage(Kind as, const ImageInfo& info)
        : kind(as), size(info.size), channels(info.layout == Layout::gray ? 1 : 4), depth(info.depth) {}
    bool operator==(const Storage&) const = default;

    PixelFormat format() const;
    std::int64_t pixel_bytes() const;
    std::size_t row_bytes() const { return size.width * pixel_bytes(); }
    /// The bytes from one row of a buffer to the next.
    std::size_t pitch() const;
    std::size_t bytes() const { return pitch() * size.height; }
};

enum class Way { to_device, to_host };

/// Copies row `y` to and from the form that it has on a device: RGB as (r, g, b, 1), and gray with alpha as
/// (v, 0, 0, a).
void pack_row(const ImageView& image, int y, std::byte* stored);
void unpack_row(const std::byte* stored, const MutableView& image, int y);

}  // namespace pixvet
