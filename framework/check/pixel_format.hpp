#pragma once

#include <compare>
#include <string>
#include <string_view>

#include "support/any_of.hpp"

namespace pixvet {

/// Numbered as in OpenCL, where the API's CL_* and the language's CLK_* agree.
enum class ChannelType {
    snorm8 = 0x10D0,
    snorm16 = 0x10D1,
    unorm8 = 0x10D2,
    unorm16 = 0x10D3,
    sint8 = 0x10D7,
    sint16 = 0x10D8,
    sint32 = 0x10D9,
    uint8 = 0x10DA,
    uint16 = 0x10DB,
    uint32 = 0x10DC,
    half = 0x10DD,
    single = 0x10DE,
};

enum class ChannelOrder { r = 0x10B0, rg = 0x10B2, rgba = 0x10B5, bgra = 0x10B6 };

/// Which family of built-ins reads and writes a channel: read_imagef (and h), read_imagei or read_imageui.
enum class Texel { floating, signed_integer, unsigned_integer };

constexpr Texel texel_of(ChannelType type) {
    if (is_any_of(type, ChannelType::sint8, ChannelType::sint16, ChannelType::sint32))
        return Texel::signed_integer;
    if (is_any_of(type, ChannelType::uint8, ChannelType::uint16, ChannelType::uint32))
        return Texel::unsigned_integer;
    return Texel::floating;
}

constexpr int channels_of(ChannelOrder order) {
    return order == ChannelOrder::r ? 1 : order == ChannelOrder::rg ? 2 : 4;
}

constexpr int channel_bytes(ChannelType type) {
    using enum ChannelType;
    return is_any_of(type, snorm8, unorm8, sint8, uint8) ? 1
           : is_any_of(type, sint32, uint32, single)     ? 4
                                                         : 2;
}

/// What follows "read_image" in the built-in's name.
constexpr const char* suffix_of(Texel texel) {
    switch (texel) {
        case Texel::floating: return "f";
        case Texel::signed_integer: return "i";
        case Texel::unsigned_integer: return "ui";
    }
    return "";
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
