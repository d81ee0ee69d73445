#pragma once

#include <memory>
#include <span>

#include "image/formats/tiff/samples.hpp"

namespace pixvet {

/// The strips or the tiles of a page.
struct TiffBlocks {
    /// Throws CodecError if they are out of all proportion to the page.
    TiffBlocks(const TiffFile& file, const TiffLayout& layout);

    bool are_tiles;
    std::size_t rows = 0;       ///< of one
    std::size_t row_bytes = 0;  ///< of one
    std::size_t across = 1;
    std::size_t down = 0;
};

/// Gives the rows of one plane from the top, decompressed and in the host's byte order.
class TiffPlane {
public:
    virtual ~TiffPlane() = default;
    virtual void read(std::span<std::byte> rows) = 0;
};

/// `source`, and `file`, which is open on it, must outlive the result.
std::unique_ptr<TiffPlane> open_tiff_plane(ByteSource& source, TiffFile& file, const TiffLayout& layout,
                                           int plane);

}  // namespace pixvet
