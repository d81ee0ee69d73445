#pragma once

#include <optional>
#include <string>
#include <vector>

#include "image/rows.hpp"

// libpng's own handling of chunks drops profiles that it dislikes, sees those after the pixels too late, and
// knows neither cICP nor animation.

namespace pixvet {

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1A\n";

struct PngChunk {
    std::string name;
    std::uint64_t offset = 0;  ///< of its data
    std::size_t length = 0;

    /// Throws CodecError if they fail their checksum.
    std::string data(ByteSource& source) const;
};

/// Where the chunks of one PNG file lie. Several files may be joined end to end.
struct PngOutline {
    PngOutline(ByteSource& source, std::uint64_t start);

    /// The first of that name before the pixels, or null.
    const PngChunk* find(std::string_view name) const;

    std::vector<PngChunk> chunks;
    std::optional<std::uint64_t> end;  ///< nothing if it ends early
};

/// Adds the colour space, the resolution and the orientation.
void apply_png_chunks(ByteSource& source, const PngOutline& outline, StoredHeader& header);

/// The chunks that give the colour space and the resolution, to follow IHDR.
std::vector<Annotations::Block> png_chunks_of(const Metadata& metadata);

/// With its length and its checksum.
std::string png_chunk_bytes(std::string_view name, std::string_view data);

/// Nothing if the zlib stream is damaged, or has more than `most` bytes.
std::optional<std::string> png_inflated(std::string_view packed, std::size_t most);

}  // namespace pixvet
