#pragma once

#include "runtime/tile/capacity.hpp"

namespace pixvet {

struct TileSettings {
    std::optional<Size> tile;  ///< forces tiles of this size, in pixels of the largest output
    /// Is set if the images come from files and go to files, so that tiles also save the host's memory: the
    /// most pixels of an input that may be there at once.
    std::optional<std::int64_t> held_pixels;
    std::optional<Capacity> capacity;  ///< in place of the device's
};

/// How a chain is cut up.
struct Tiling {
    Size tile;                      ///< of the outputs, or of what the tiles leave for a tail
    Size count;                     ///< of tiles across and down
    std::vector<Size> regions;      ///< what the device holds of each input: a tile and its halo
    std::int64_t device_bytes = 0;  ///< of all the regions
    std::int64_t host_bytes = 0;    ///< of the rows that are held while streaming
};

/// Whether files are better streamed, on any device, if a chain has such an image.
inline bool is_worth_streaming(const ImageInfo& image) {
    return std::int64_t{image.size.width} * image.size.height > std::int64_t{1} << 26;
}

}  // namespace pixvet
