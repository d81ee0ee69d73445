#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

// How files are chosen, read and written. docs/files.md has the formats.

namespace pixvet {

/// The name that stands for standard input or output.
inline constexpr const char* standard_stream = "-";

/// The limits on a file's pixels if ReadOptions gives none.
inline constexpr std::int64_t default_max_loaded_pixels = std::int64_t{1} << 28;
inline constexpr std::int64_t default_max_streamed_pixels = std::int64_t{1} << 32;

struct ReadOptions {
    /// A file whose header claims more is refused, whether it is loaded or streamed.
    std::optional<std::int64_t> max_pixels;

    /// The one to four bands to filter, counted from 0. All if there are none.
    std::vector<int> bands;
    /// The values that become black and white, in an image of floats.
    std::optional<std::pair<double, double>> range;
    bool to_srgb = false;
    /// Counted from 0. It does not apply to a file of one page.
    std::optional<int> page;

    std::int64_t max_loaded_pixels() const { return max_pixels.value_or(default_max_loaded_pixels); }
    std::int64_t max_streamed_pixels() const { return max_pixels.value_or(default_max_streamed_pixels); }
};

/// `usual` is the format's default. PNG has `none` and `deflate`, and TIFF has all.
enum class Compression { usual, none, deflate, lzw, packbits, zstd, jpeg };

struct WriteOptions {
    /// 1..100, for JPEG, for TIFF with Compression::jpeg, and for WebP, which is lossless without it.
    std::optional<int> quality;
    Compression compression = Compression::usual;
    /// From 1, the fastest, to 9, the smallest.
    std::optional<int> level;
    /// An extension without its dot, which overrides the path's. Standard output is PNG without it.
    std::string format;
    /// Encodes on the calling thread alone. The file's bytes are the same.
    bool one_thread = false;
};

/// One of `count` parts of a list, from 0. They are dealt out like cards, so that a run of large files is
/// shared.
struct Shard {
    std::size_t index = 0;
    std::size_t count = 1;

    bool has(std::size_t place) const { return place % count == index; }
    bool operator==(const Shard&) const = default;
};

}  // namespace pixvet
