#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <pixvet/image.hpp>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "image/file_options.hpp"
#include "image/metadata.hpp"
#include "image/orientation.hpp"

namespace pixvet {

class Sink;
class ByteSource;

/// What a codec throws. what() is only the cause, such as "it ends early"; the caller adds the file's name.
class CodecError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

inline constexpr const char* ends_early = "it ends early";
inline constexpr const char* no_memory = "there is not enough memory";
inline constexpr const char* decoded_whole = "its format is decoded whole";

inline constexpr std::int64_t max_image_pixels = default_max_loaded_pixels;
inline constexpr int max_image_side = 1 << 20;

/// The size that a header claims. Throws CodecError if it is empty, or a side is too long.
Size checked_size(std::int64_t width, std::int64_t height);

/// The note for a file of several pages or frames.
std::string only_the_first(std::int64_t count, std::string_view plural);

/// Memory that takes up no pages until it is written, for pixels that a file may turn out not to hold.
std::unique_ptr<std::byte[]> untouched_bytes(std::size_t count);

/// As an ImageHeader, but of the rows as they are stored, before `orientation` is applied.
struct StoredHeader {
    ImageInfo info;
    Orientation orientation = Orientation::upright;
    Metadata metadata;
    std::vector<std::string> notes;
    std::optional<std::string> why_not_streamed;
};

/// Decodes a ByteSource, which must outlive it. It never makes up a pixel that the file lacks. Its
/// constructor fills in `header`, and makes no room for pixels.
class RowReader {
public:
    virtual ~RowReader() = default;

    /// Once, when the size has passed the limit. A reader that cannot stream decodes here.
    virtual void start() {}

    /// Fills `row` with the next row from the top. The last call also checks the rest of the file.
    virtual void read(std::span<std::byte> row) = 0;
    /// The same for any number of rows.
    virtual void read_rows(std::span<std::byte> rows);

    StoredHeader header;
};

class RowWriter {
public:
    virtual ~RowWriter() = default;

    /// Takes the next row from the top.
    virtual void write(std::span<const std::byte> row) = 0;

    /// Once every row is written.
    virtual void finish() {}
};

/// A file to be written. Its format stores all of this.
struct FileSpec {
    ImageInfo info;
    Metadata metadata;
    WriteOptions options;
};

/// What a format, with some WriteOptions, makes of an image.
struct StoredForm {
    /// The layout and depth nearest to the image's that the format has.
    ImageInfo info;
    /// What it loses that `info` does not show, such as "keeps only 1 bit".
    std::string loss;
    bool keeps_profile = false;
    bool keeps_resolution = false;
    bool uses_quality = false;
    bool uses_compression = false;
    bool uses_level = false;
};

/// One file format. Those that are only read, or only written, have null for the other's functions.
struct Codec {
    std::string name;
    std::vector<std::string> extensions;  ///< in lower case, with the dot
    int max_side = max_image_side;        ///< the longest that it writes, in pixels
    bool is_encoded_whole = false;

    /// From the first `signature_bytes` of a file, or all of a shorter one.
    bool (*recognises)(std::string_view start) = nullptr;
    std::unique_ptr<RowReader> (*reader)(ByteSource& source) = nullptr;

    StoredForm (*storage)(const ImageInfo& info, const WriteOptions& options) = nullptr;
    std::unique_ptr<RowWriter> (*writer)(Sink& sink, const FileSpec& spec) = nullptr;

    /// May be null. Writes what writer() would from a file of each band of map_bands(), so that all cores
    /// can encode. Only the first band has the metadata.
    void (*join)(Sink& sink, const FileSpec& spec, const std::vector<std::string>& bands) = nullptr;
};

inline constexpr std::size_t signature_bytes = 18;

template <class Reader>
std::unique_ptr<RowReader> make_reader(ByteSource& source) {
    return std::make_unique<Reader>(source);
}

template <class Writer>
std::unique_ptr<RowWriter> make_writer(Sink& sink, const FileSpec& spec) {
    return std::make_unique<Writer>(sink, spec);
}

}  // namespace pixvet
