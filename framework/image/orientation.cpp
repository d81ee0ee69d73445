#include "image/orientation.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace pixvet {
namespace {

/// The pixel (x, y) of `shown` is that at `first + x * across + y * down`.
template <class Bytes>
void gather_pixels(const std::byte* first, std::ptrdiff_t across, std::ptrdiff_t down, Bytes pixel, Size size,
                   std::byte* shown) {
    // Columns at a time, so that the rows being transposed stay in the cache.
    const int strip = std::abs(across) == pixel ? size.width : 64;
    for (int left = 0; left < size.width; left += strip) {
        const int right = std::min(left + strip, size.width);
        for (int y = 0; y < size.height; ++y) {
            std::byte* const row = shown + std::ptrdiff_t{y} * size.width * pixel;
            for (std::ptrdiff_t x = left; x < right; ++x)
                std::memcpy(row + x * pixel, first + (x * across + y * down), pixel);
        }
    }
}

}  // namespace

void make_upright(const Raster& stored, Orientation orientation, std::span<std::byte> shown) {
    using enum Orientation;
    const bool from_right = is_any_of(orientation, mirror_x, turn_half, transverse, turn_counter_clockwise);
    const bool from_bottom = is_any_of(orientation, turn_half, mirror_y, turn_clockwise, transverse);

    Size size = stored.info().size;
    const std::ptrdiff_t row = stored.info().row_bytes();
    const std::ptrdiff_t pixel = stored.info().pixel_bytes();
    const std::byte* first = &stored.row(from_bottom ? size.height - 1 : 0)[from_right ? row - pixel : 0];
    std::ptrdiff_t across = from_right ? -pixel : pixel;
    std::ptrdiff_t down = from_bottom ? -row : row;
    if (swaps_sides(orientation)) {
        std::swap(size.width, size.height);
        std::swap(across, down);
    }
    const auto gather = [&](auto bytes) { gather_pixels(first, across, down, bytes, size, shown.data()); };
    const bool is_usual = [&]<int... Bytes>(std::integer_sequence<int, Bytes...>) {
        return ((pixel == Bytes && (gather(std::integral_constant<int, Bytes>()), true)) || ...);
    }(std::integer_sequence<int, 1, 2, 3, 4, 6, 8>());
    if (!is_usual) gather(pixel);
}

}  // namespace pixvet
