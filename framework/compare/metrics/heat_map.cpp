#include "compare/metrics/heat_map.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "image/convert.hpp"

namespace pixvet {
namespace {

using Colour = std::array<std::uint8_t, 3>;

Colour colour_of(double difference, double allowed, double most) {
    if (std::isinf(difference)) return {255, 0, 255};
    if (difference <= allowed) return {40, 110, 255};
    return {255, static_cast<std::uint8_t>(std::lround(255 * (difference - allowed) / (most - allowed))), 0};
}

}  // namespace

Image heat_map(const ImagePair& pair, double allowed) {
    const auto [width, height] = pair.info().size;
    std::vector<double> differences(width);
    double most = 0;
    for (int y = 0; y < height; ++y) {
        pair.row_differences(y, differences);
        for (const double difference : differences)
            if (std::isfinite(difference)) most = std::max(most, difference);
    }
    Image map({pair.info().size, Layout::rgb});
    const Image shown = image_of_bands(pair.expected(), 0, pair.info().bands <= 4 ? pair.info().bands : 1);
    ImageInfo colours = shown.info();
    colours.alpha = Alpha::data;
    Image gray({{width, 1}, Layout::gray});
    for (int y = 0; y < height; ++y) {
        pair.row_differences(y, differences);
        convert_row(colours, shown.row(y), gray.info(), gray.row(0));
        for (int x = 0; x < width; ++x) {
            const bool is_stripe = pair.is_ignored(x, y) && (x + y) % 8 < 2;
            const auto dim =
                static_cast<std::uint8_t>(is_stripe ? 128 : samples<std::uint8_t>(gray, 0)[x] / 4);
            const Colour colour =
                differences[x] > 0 ? colour_of(differences[x], pair.is_excused(x, y) ? most : allowed, most)
                                   : Colour{dim, dim, dim};
            std::memcpy(&map.row(y)[sizeof colour * x], colour.data(), sizeof colour);
        }
    }
    return map;
}

}  // namespace pixvet
