#pragma once

#include <optional>
#include <pixvet/image.hpp>

#include "check/pixel_format.hpp"

namespace pixvet {

/// How an image lies on a device. Gray has one channel and every other layout four, since no driver need
/// offer an image of three. A `packed` buffer holds RGB as the host has it: three channels, in either order.
struct Storage {
    enum Kind { image, buffer, packed };
    static constexpr int kinds = 3;

    Kind kind = image;
    Size size;
    int channels = 4;  ///< of the kinds that are not packed
    Depth depth = Depth::u8;
    Texel texel =
        Texel::floating;      ///< any other makes an image of integers, with as many bits as the depth has
    bool has_halves = false;  ///< in place of 16-bit integers

    /// For an array, whose numbers have up to 32 bits, it is an image that holds them as they are.
    Storage(Kind as, const ImageInfo& info);
    bool operator==(const Storage&) const = default;

    PixelFormat format() const;
    int stored_channels() const { return kind == packed ? 3 : channels; }
    std::int64_t pixel_bytes() const { return std::int64_t{stored_channels()} * channel_bytes(depth); }
    std::size_t row_bytes() const { return size.width * pixel_bytes(); }
    /// The bytes from one row of a buffer to the next.
    std::size_t pitch() const;
    std::size_t bytes() const { return pitch() * size.height; }

    /// Whether the view's pixels are byte for byte what this would hold. `packing` is the order of a packed
    /// buffer.
    bool has_pixels_of(const ImageView& view, Order packing) const;
};

enum class Way { to_device, to_host };

/// Copies row `y` to and from the form that it has on a device. That is three channels in the order
/// `packing`, if there is one. Else RGB is (r, g, b, 1), and gray with alpha (v, 0, 0, a).
void pack_row(const ImageView& image, int y, std::byte* stored, std::optional<Order> packing = {});
void unpack_row(const std::byte* stored, const MutableView& image, int y, std::optional<Order> packing = {});

}  // namespace pixvet
