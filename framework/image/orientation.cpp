#include "image/orientation.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace pixvet {
namespace {

/// The pixel (x, y) of `shown` is that at `first + x * across + y * down`.
template <std::size_t PixelBytes>
void gather_pixels(const std::byte* first, std::ptrdiff_t across, std::ptrdiff_t down, Image& shown) {
    const auto [width, height] = shown.info().size;
    // Columns at a time, so that the rows being transposed stay in the cache.
    const int strip = std::abs(across) == PixelBytes ? width : 64;
    for (int left = 0; left < width; left += strip) {
        const int right = std::min(left + strip, width);
        for (int y = 0; y < height; ++y) {
            std::byte* const row = shown.row(y).data();
            for (int x = left; x < right; ++x)
                std::memcpy(row + x * PixelBytes, first + (x * across + y * down), PixelBytes);
        }
    }
}

}  // namespace

Image make_upright(Image stored, Orientation orientation) {
    using enum Orientation;
    if (orientation == upright) return stored;
    const auto among = [&](auto... these) { return ((orientation == these) || ...); };
    const bool from_right = among(mirror_x, turn_half, transverse, turn_counter_clockwise);
    const bool from_bottom = among(turn_half, mirror_y, turn_clockwise, transverse);

    ImageInfo info = stored.info();
    const std::ptrdiff_t row = info.row_bytes();
    const std::ptrdiff_t pixel = row / info.size.width;
    const std::byte* first =
        &stored.row(from_bottom ? info.size.height - 1 : 0)[from_right ? row - pixel : 0];
    std::ptrdiff_t across = from_right ? -pixel : pixel;
    std::ptrdiff_t down = from_bottom ? -row : row;
    if (swaps_sides(orientation)) {
        std::swap(info.size.width, info.size.height);
        std::swap(across, down);
    }
    Image shown(info);
    [&]<int... Bytes>(std::integer_sequence<int, Bytes...>) {
        ((pixel == Bytes ? gather_pixels<Bytes>(first, across, down, shown) : void()), ...);
    }(std::integer_sequence<int, 1, 2, 3, 4, 6, 8, 12, 16>());
    return shown;
}

}  // namespace pixvet
