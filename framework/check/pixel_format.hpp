#pragma once

#include <compare>
#include <string>
#include <string_view>

namespace pixvet {

/// Numbered as in OpenCL, where the API's CL_* and the language's CLK_* agree.
enum class ChannelType {
    snorm8 = 0x10D0,
    snorm16,
    unorm8,
    unorm16,
    sint8 = 0x10D7,
    sint16,
    sint32,
    uint8,
    uint16,
    uint32,
    half,
    single,
};

enum class ChannelOrder { r = 0x10B0, rg = 0x10B2, rgba = 0x10B5, bgra = 0x10B6 };

/// Which family of built-ins reads and writes a channel: read_imagef (and h), read_imagei or read_imageui.
enum class Texel { real, signed_integer, unsigned_integer };

constexpr Texel texel_of(ChannelType type) {
    if (type >= ChannelType::sint8 && type <= ChannelType::sint32) return Texel::signed_integer;
    if (type >= ChannelType::uint8 && type <= ChannelType::uint32) return Texel::unsigned_integer;
    return Texel::real;
}

/// The storage of an image on a device.
struct PixelFormat {
    ChannelOrder order = ChannelOrder::rgba;
    ChannelType type = ChannelType::unorm8;
    auto operator<=>(const PixelFormat&) const = default;
};

/// As in GLSL: "rgba8", "r16ui", "rg32f".
std::string to_string(PixelFormat format);

/// Else to_string() gives its numbers.
bool has_name(PixelFormat format);

/// Throws InputError for a name that no format has.
PixelFormat parse_pixel_format(std::string_view name);

}  // namespace pixvet
