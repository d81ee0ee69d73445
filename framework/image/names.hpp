#pragma once

#include <optional>
#include <pixvet/image.hpp>
#include <pixvet/kit/format.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "support/option_text.hpp"

namespace pixvet {

struct PixelType {
    Layout layout = Layout::rgba;
    Depth depth = Depth::u8;
};

constexpr bool is_deeper(Depth a, Depth b) {
    return channel_bytes(a) > channel_bytes(b);
}

constexpr Depth deeper(Depth a, Depth b) {
    return is_deeper(a, b) ? a : b;
}

/// The depth that a file format without floats stores.
constexpr Depth integer_depth(Depth depth) {
    return depth == Depth::f32 ? Depth::u16 : depth;
}

std::vector<PixelType> all_pixel_types();

/// After GLSL's formats: "r8", "rgb16", "rgba32f". Gray with alpha is "ra".
std::string to_string(PixelType type);

/// Such as "640x480".
std::string to_string(Size size);

/// "straight", "premultiplied" or "data".
std::string to_string(Alpha alpha);

/// Such as "640x480 rgb8", or "640x480 rgba8 data" if the last channel is not straight alpha. An array is
/// such as "uint32[256]".
std::string to_string(const ImageInfo& info);

/// Throws InputError.
PixelType parse_pixel_type(std::string_view name);

}  // namespace pixvet
