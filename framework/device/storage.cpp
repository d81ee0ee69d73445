#include "device/storage.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <pixvet/plan.hpp>

#include "check/launch.hpp"
#include "compiler/client/lowering.hpp"
#include "device/swizzle.hpp"
#include "image/raster.hpp"

namespace pixvet {
namespace {

template <class T, int Red, int Blue>
void repack_row(const std::byte* in, std::byte* out, const ImageInfo& info, Way way) {
    const int width = info.size.width;
    if (info.layout == Layout::gray || (info.layout == Layout::rgba && Red == 0))
        std::memcpy(out, in, info.row_bytes());
    else if (info.layout == Layout::rgba)
        swizzle<T, 4, Red, 1, Blue, 3>(in, out, width);
    else if (info.layout == Layout::rgb && way == Way::to_device)
        swizzle<T, 3, Red, 1, Blue, swizzle_white>(in, out, width);
    else if (info.layout == Layout::rgb)
        swizzle<T, 4, Red, 1, Blue>(in, out, width);
    else if (way == Way::to_device)
        swizzle<T, 2, 0, swizzle_zero, swizzle_zero, 1>(in, out, width);
    else
        swizzle<T, 4, 0, 3>(in, out, width);
}

void repack_row(const std::byte* in, std::byte* out, const ImageInfo& info, Order order,
                std::optional<Order> packing, Way way) {
    const auto as = [&]<class T>(T) {
        if (packing == order)
            std::memcpy(out, in, info.row_bytes());
        else if (packing)
            swizzle<T, 3, 2, 1, 0>(in, out, info.size.width);
        else if (order == Order::rgb)
            repack_row<T, 0, 2>(in, out, info, way);
        else
            repack_row<T, 2, 0>(in, out, info, way);
    };
    switch (info.depth) {
        case Depth::u8: return as(std::uint8_t{});
        case Depth::u16: return as(std::uint16_t{});
        case Depth::f32: return as(float{});
    }
}

}  // namespace

Storage::Storage(Kind as, const ImageInfo& info)
    : kind(as), size(info.size), channels(info.layout == Layout::gray ? 1 : 4), depth(info.depth) {
    if (!info.array) return;
    const SampleType type = info.array->type;
    depth = sample_bytes(type) == 1 ? Depth::u8 : sample_bytes(type) == 2 ? Depth::u16 : Depth::f32;
    if (!is_float(type)) texel = is_signed_integer(type) ? Texel::signed_integer : Texel::unsigned_integer;
    has_halves = type == SampleType::f16;
}

PixelFormat Storage::format() const {
    using enum ChannelType;
    const auto by_depth = [&](ChannelType u8, ChannelType u16, ChannelType f32) {
        return depth == Depth::u8 ? u8 : depth == Depth::u16 ? u16 : f32;
    };
    return {channels == 1 ? ChannelOrder::r : ChannelOrder::rgba,
            texel == Texel::floating         ? by_depth(unorm8, has_halves ? half : unorm16, single)
            : texel == Texel::signed_integer ? by_depth(sint8, sint16, sint32)
                                             : by_depth(uint8, uint16, uint32)};
}

std::size_t Storage::pitch() const {
    // A lowered kernel is proven only if a block fits its buffers.
    return round_up(std::max(size.width, widest_block) * pixel_bytes(), Pass::row_alignment);
}

bool Storage::has_pixels_of(const ImageView& view, Order packing) const {
    return channel_count(view.info.layout) == stored_channels() &&
           (channels == 1 || view.order == (kind == packed ? packing : Order::rgb));
}

void pack_row(const ImageView& image, int y, std::byte* stored, std::optional<Order> packing) {
    repack_row(image.row(y), stored, image.info, image.order, packing, Way::to_device);
}

void unpack_row(const std::byte* stored, const MutableView& image, int y, std::optional<Order> packing) {
    repack_row(stored, image.row(y), image.info, image.order, packing, Way::to_host);
}

}  // namespace pixvet
