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

#include "image/metadata.hpp"
#include "image/orientation.hpp"
#include "image/raster.hpp"
#include "support/option_text.hpp"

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
inline constexpr int max_pictures = 1 << 20;  ///< of one file

/// The size that a header claims. Throws CodecError if it is empty, or a side is too long.
Size checked_size(std::int64_t width, std::int64_t height);

/// Throws CodecError if a file has more than `max_pictures`.
void require_few_pictures(std::size_t count);

/// Memory that takes up no pages until it is written, for pixels that a file may turn out not to hold.
std::unique_ptr<std::byte[]> untouched_bytes(std::size_t count);

/// What one of a file's pictures is.
enum class Role {
    page,        ///< or a frame, or a slice of a volume
    preview,     ///< a smaller copy of a page, such as a level of a pyramid
    attachment,  ///< something about a page, such as a mask or a gain map
};

std::string to_string(Role role);

/// What a file tells of a picture before it is decoded.
struct StoredHeader {
    RasterInfo info;  ///< before `orientation` is applied
    Orientation orientation = Orientation::upright;
    Metadata metadata;  ///< without the annotations
    /// For the user, without the file's name.
    std::vector<std::string> notes;
    /// Why its rows cannot be had without the whole picture in memory: "it is interlaced".
    std::optional<std::string> why_not_streamed;
    /// What its RGB is made from, if two values of that may give one colour: "CMYK".
    std::string converted_from;
    /// The codec that writes such files, if that is not the one that reads them: "PBM".
    std::string variant;
    /// The nearest lossless one, for a file that replaces it.
    Compression compression = Compression::usual;
    /// The stored value that becomes white, if its samples are scaled as they are read. Else 0.
    int stated_white = 0;
    std::optional<double> seconds;  ///< for which a frame is shown
    /// Why the rest of this header cannot be read, if the pictures after it still can.
    std::string damage;
};

/// Decodes one picture of a ByteSource, which must outlive it. It never makes up a pixel that the file lacks.
/// Its constructor fills in `header`, and makes no room for pixels.
class RowReader {
public:
    virtual ~RowReader() = default;

    /// Once, when the size has passed the limit. A reader that cannot stream decodes here.
    virtual void start() {}

    /// Fills `row` with the next row from the top. The last call also checks the rest of the picture's data.
    virtual void read(std::span<std::byte> row) = 0;
    /// The same for any number of rows.
    virtual void read_rows(std::span<std::byte> rows);

    /// The reader of the next of `roles`, whether this one has been read wholly, in part or not at all. This
    /// one is destroyed straight afterwards.
    virtual std::unique_ptr<RowReader> next();

    /// Before start(), if the header has `converted_from`: gives the stored samples as bands of data instead,
    /// and changes the header to suit.
    virtual void leave_unconverted() {}

    /// Before start(): gives a mean of each `factor` by `factor` pixels instead, if that is quicker, and
    /// changes the header to suit. The factor is 2, 4 or 8.
    virtual bool shrink(int /*factor*/) { return false; }

    /// Of the first reader, before start(): adds to `roles` what only a search of the whole file finds.
    virtual void search_for_pictures() {}

    // These two are called only before start().

    /// All of them but `format`.
    virtual Annotations annotations() { return {}; }

    /// What else the picture, or for the first one the file, has that this format's writer would not write
    /// from the rows, the metadata and the annotations. Each is a phrase, such as "its palette".
    virtual std::vector<std::string> unwritable() { return {}; }

    StoredHeader header;
    /// Of each of the file's pictures. Only the first reader's counts.
    std::vector<Role> roles{Role::page};
};

/// A page to be written. Its format stores all of this.
struct FileSpec {
    RasterInfo info;
    /// Its colour space is one that Codec::states accepts, or else at most a profile that fits. Its blocks
    /// are the format's own, and its EXIF and XMP data are still as they were read.
    Metadata metadata;
    WriteOptions options;
    int pages = 1;  ///< of the file
};

class RowWriter {
public:
    virtual ~RowWriter() = default;

    /// Takes the next row from the top.
    virtual void write(std::span<const std::byte> row) = 0;

    /// Between two pages, in a format that holds pages.
    virtual void next_page(const FileSpec& /*spec*/) {}

    /// Once every row is written.
    virtual void finish() {}
};

/// What a format, with some WriteOptions, makes of an image.
struct StoredForm {
    /// The layout, depth and kind of alpha nearest to the image's that the format has.
    ImageInfo info;
    /// What it loses that `info` does not show, such as "keeps only 1 bit".
    std::string loss;
    bool keeps_profile = false;
    bool keeps_resolution = false;
    bool keeps_exif = false;  ///< and XMP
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
    bool holds_pages = false;
    std::string read_as;  ///< the name of the codec that reads its files, if that is another

    /// From the first `signature_bytes` of a file, or all of a shorter one.
    bool (*recognises)(std::string_view start) = nullptr;
    std::unique_ptr<RowReader> (*reader)(ByteSource& source) = nullptr;

    StoredForm (*storage)(const ImageInfo& info, const WriteOptions& options) = nullptr;
    /// May be null. Whether it also stores these samples, which are no image, as they are.
    bool (*holds)(const RasterInfo& info, const WriteOptions& options) = nullptr;
    /// May be null. Whether it has a way of its own to say this, other than an ICC profile.
    bool (*states)(const ColourSpace& space) = nullptr;
    std::unique_ptr<RowWriter> (*writer)(Sink& sink, const FileSpec& spec) = nullptr;

    /// May be null. Writes what writer() would from a file of each band of map_bands(), so that all cores
    /// can encode. Only the first band has the metadata.
    void (*join)(Sink& sink, const FileSpec& spec, const std::vector<std::string>& bands) = nullptr;

    bool can_hold(const RasterInfo& info, const WriteOptions& options) const {
        return holds != nullptr && holds(info, options);
    }
};

inline constexpr std::size_t signature_bytes = 64;

template <class Reader>
std::unique_ptr<RowReader> make_reader(ByteSource& source) {
    return std::make_unique<Reader>(source);
}

template <class Writer>
std::unique_ptr<RowWriter> make_writer(Sink& sink, const FileSpec& spec) {
    return std::make_unique<Writer>(sink, spec);
}

}  // namespace pixvet
