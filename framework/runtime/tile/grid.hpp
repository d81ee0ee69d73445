#pragma once

#include "check/rect.hpp"
#include "runtime/schedule.hpp"

namespace pixvet {

/// Divides the largest of some outputs into tiles, and each of the others at the same fractions of its size.
class TileGrid {
public:
    TileGrid(const std::vector<StoredImage>& outputs, Size tile) : largest_(largest_of(outputs)) {
        for (const StoredImage& output : outputs) sizes_.push_back(output.info.size);
        tile_ = {std::clamp(tile.width, 1, largest_.width), std::clamp(tile.height, 1, largest_.height)};
    }

    static Size largest_of(const std::vector<StoredImage>& images) {
        const auto area = [](const StoredImage& image) { return Rect::of(image.info.size).area(); };
        return std::ranges::max_element(images, {}, area)->info.size;
    }

    Size tile() const { return tile_; }
    int columns() const { return (largest_.width - 1) / tile_.width + 1; }
    int rows() const { return (largest_.height - 1) / tile_.height + 1; }

    /// By output. That of a small one may be empty.
    std::vector<Rect> regions(int column, int row) const {
        const auto edge = [](std::int64_t tiles, int tile, int largest, int side) {
            return std::min<std::int64_t>(tiles * tile, largest) * side / largest;
        };
        std::vector<Rect> all;
        all.reserve(sizes_.size());
        for (const auto [width, height] : sizes_)
            all.push_back({edge(column, tile_.width, largest_.width, width),
                           edge(row, tile_.height, largest_.height, height),
                           edge(column + 1, tile_.width, largest_.width, width),
                           edge(row + 1, tile_.height, largest_.height, height)});
        return all;
    }

private:
    Size largest_;
    Size tile_;
    std::vector<Size> sizes_;
};

}  // namespace pixvet
