#include <png.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <new>

#include "image/formats/all.hpp"
#include "image/formats/damaged.hpp"
#include "image/formats/error_trap.hpp"
#include "image/formats/png_annotations.hpp"
#include "image/formats/png_frames.hpp"
#include "image/names.hpp"
#include "image/sink.hpp"
#include "image/source.hpp"
#include "support/any_of.hpp"

namespace pixvet {
namespace {

[[noreturn]] void on_png_error(png_structp png, png_const_charp message) {
    static_cast<ErrorTrap*>(png_get_error_ptr(png))->fail(message);
}

/// libpng drops a damaged optional chunk with a warning. Only tRNS bears on the pixels.
void on_warning(png_structp png, png_const_charp message) {
    if (std::string_view(message) == "tRNS: CRC error") on_png_error(png, message);
}

/// Owns libpng's state for one file.
template <bool Writing>
struct PngState {
    PngState() {
        const auto create = Writing ? png_create_write_struct : png_create_read_struct;
        png = create(PNG_LIBPNG_VER_STRING, &trap, on_png_error, on_warning);
        fields = png_create_info_struct(png);
        if (fields == nullptr) {
            destroy();
            throw std::bad_alloc();
        }
        png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // checked_size() words it better
    }
    PngState(const PngState&) = delete;
    PngState& operator=(const PngState&) = delete;
    ~PngState() { destroy(); }

    void destroy() {
        if constexpr (Writing)
            png_destroy_write_struct(&png, &fields);
        else
            png_destroy_read_struct(&png, &fields, nullptr);
    }

    ErrorTrap trap;
    png_structp png = nullptr;
    png_infop fields = nullptr;
};

void use_host_byte_order(png_structp png) {
    if constexpr (std::endian::native == std::endian::little) png_set_swap(png);
}

/// One of the files that are joined end to end.
struct PngPart {
    std::uint64_t start = 0;
    std::size_t pages = 1;
};
using PngParts = std::shared_ptr<const std::vector<PngPart>>;

/// The reader of that part's first page. `skipped` is how many of its pages have been found unreadable.
std::unique_ptr<RowReader> later_png(ByteSource& source, const PngParts& parts, std::size_t index,
                                     std::size_t skipped = 0);

/// Reads a part's default image, which is all that a plain file has.
class PngReader : public RowReader, PngState<false> {
public:
    explicit PngReader(ByteSource& source) : PngReader(source, std::make_shared<std::vector<PngPart>>(1), 0) {
        std::vector<PngPart> parts{{0, frames_->pages()}};
        std::size_t pages = parts[0].pages;
        for (auto end = frames_->outline().end; end && source.part(*end, 4) == png_signature.substr(0, 4);) {
            PngOutline outline(source, parts.emplace_back(PngPart{*end}).start);
            end = outline.end;
            try {
                parts.back().pages = PngFrames(source, std::move(outline)).pages();
            } catch (const CodecError&) {  // NOLINT(bugprone-empty-catch): its reader says so
            }
            require_few_pictures(pages += parts.back().pages);
        }
        roles.assign(pages, Role::page);
        parts_ = std::make_shared<std::vector<PngPart>>(std::move(parts));
    }

    PngReader(ByteSource& source, PngParts parts, std::size_t index)
        : source_(source), parts_(std::move(parts)), index_(index), file_(source, parts_->at(index).start) {
        trap.run([&] {
            png_set_read_fn(png, this, supply);
            // Text and the like are skipped unread, whatever their size or state.
            png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
            png_set_chunk_malloc_max(png, 0);
            png_read_info(png, fields);
        });
        info_.size = checked_size(png_get_image_width(png, fields), png_get_image_height(png, fields));
        trap.run([&] {
            png_set_expand(png);
            use_host_byte_order(png);
            png_read_update_info(png, fields);
        });
        info_.layout = detail::layout_of(png_get_channels(png, fields));
        info_.depth = png_get_bit_depth(png, fields) == 16 ? Depth::u16 : Depth::u8;
        header.info = info_;
        if (is_interlaced()) header.why_not_streamed = "it is interlaced";
        frames_ = std::make_unique<PngFrames>(source, PngOutline(source, (*parts_)[index].start));
        apply_png_chunks(source, frames_->outline(), header);
        frames_->header = header;
        for (AnimationFrame& frame : frames_->frames) frame.has_alpha = has_alpha(info_.layout);
        if (frames_->begins_with_frame && frames_->pages() > 1) header.seconds = frames_->frames[0].seconds;
    }

    std::unique_ptr<RowReader> next() override {
        frames_->following = [&source = source_, parts = parts_, index = index_] {
            return later_png(source, parts, index + 1);
        };
        if (frames_->pages() == 1) return frames_->after();
        const std::size_t first = frames_->begins_with_frame ? 1 : 0;
        return animation_reader(std::move(frames_), first);
    }

    Annotations annotations() override { return frames_->annotations(); }

    std::vector<std::string> unwritable() override {
        std::vector<std::string> lost;
        png_annotations(source_, frames_->outline(), lost);
        if (index_ + 1 == parts_->size() && source_.has(frames_->outline().end.value(), 1))
            lost.emplace_back("what follows its end");
        return lost;
    }

    void start() override {
        if (!frames_->outline().end) throw CodecError(ends_early);
        if (is_interlaced()) decode_passes();
    }

    void read(std::span<std::byte> row) override {
        if (is_interlaced())
            weave(row);
        else
            decode(row);
        if (++y_ == info_.size.height) trap.run([&] { png_read_end(png, nullptr); });
    }

private:
    static void supply(png_structp png, png_bytep data, std::size_t count) {
        SourceCursor& file = static_cast<PngReader*>(png_get_io_ptr(png))->file_;
        if (!file.read(std::as_writable_bytes(std::span(data, count)))) png_error(png, ends_early);
    }

    bool is_interlaced() const { return png_get_interlace_type(png, fields) != PNG_INTERLACE_NONE; }

    void decode(std::span<std::byte> row) {
        trap.run([&] { png_read_row(png, reinterpret_cast<png_bytep>(row.data()), nullptr); });
    }

    std::size_t pixel_bytes() const { return info_.row_bytes() / info_.size.width; }
    std::size_t pass_row_bytes(int pass) const {
        return PNG_PASS_COLS(info_.size.width, pass) * pixel_bytes();
    }

    /// Each pass is kept as a small image of its own, which grows only as the file delivers it.
    void decode_passes() {
        std::vector<std::byte> scratch(info_.row_bytes());
        for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; ++pass) {
            const std::span<std::byte> pixels = std::span(scratch).first(pass_row_bytes(pass));
            for (int y = 0; !pixels.empty() && y < PNG_PASS_ROWS(info_.size.height, pass); ++y) {
                decode(scratch);
                passes_[pass].insert(passes_[pass].end(), pixels.begin(), pixels.end());
            }
        }
    }

    void weave(std::span<std::byte> row) const {
        const std::size_t pixel = pixel_bytes();
        for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; ++pass) {
            if (PNG_ROW_IN_INTERLACE_PASS(y_, pass) == 0) continue;
            const std::size_t start = (y_ >> PNG_PASS_ROW_SHIFT(pass)) * pass_row_bytes(pass);
            for (int x = 0; x < PNG_PASS_COLS(info_.size.width, pass); ++x)
                std::memcpy(&row[PNG_COL_FROM_PASS_COL(x, pass) * pixel], &passes_[pass][start + x * pixel],
                            pixel);
        }
    }

    ByteSource& source_;
    PngParts parts_;
    std::size_t index_;
    SourceCursor file_;
    std::unique_ptr<PngFrames> frames_;
    ImageInfo info_;
    int y_ = 0;
    std::array<std::vector<std::byte>, PNG_INTERLACE_ADAM7_PASSES> passes_;
};

std::unique_ptr<RowReader> later_png(ByteSource& source, const PngParts& parts, std::size_t index,
                                     std::size_t skipped) {
    if (skipped == parts->at(index).pages) return later_png(source, parts, index + 1);
    try {
        return std::make_unique<PngReader>(source, parts, index);
    } catch (const CodecError& error) {
        return std::make_unique<DamagedPicture>(
            error, [&source, parts, index, skipped] { return later_png(source, parts, index, skipped + 1); });
    }
}

class PngWriter : public RowWriter, PngState<true> {
public:
    PngWriter(Sink& sink, const FileSpec& spec) {
        const ImageInfo info = spec.info.image();
        std::vector<Annotations::Block> chunks = png_chunks_of(spec.metadata);
        std::vector<Annotations::Block>* side = &chunks;
        for (Annotations::Block& chunk : png_annotation_chunks(spec))
            if (chunk.name == "IDAT")
                side = &after_pixels_;
            else
                side->push_back(std::move(chunk));
        const int colour_type = (has_colour(info.layout) ? PNG_COLOR_MASK_COLOR : 0) |
                                (has_alpha(info.layout) ? PNG_COLOR_MASK_ALPHA : 0);
        trap.run([&] {
            png_set_write_fn(png, &sink, collect, [](png_structp) {});
            png_set_IHDR(png, fields, info.size.width, info.size.height, 8 * channel_bytes(info.depth),
                         colour_type, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                         PNG_FILTER_TYPE_DEFAULT);
            choose_effort(spec.options);
            png_set_compression_buffer_size(png, std::size_t{64} << 10);
            png_write_info(png, fields);
            write_chunks(chunks);
            use_host_byte_order(png);
        });
    }

    void write(std::span<const std::byte> row) override {
        trap.run([&] { png_write_row(png, reinterpret_cast<png_const_bytep>(row.data())); });
    }

    void finish() override {
        trap.run([&] {
            write_chunks(after_pixels_);
            png_write_end(png, nullptr);
        });
    }

private:
    void write_chunks(const std::vector<Annotations::Block>& chunks) {
        for (const auto& [name, data] : chunks)
            png_write_chunk(png, reinterpret_cast<png_const_bytep>(name.data()),
                            reinterpret_cast<png_const_bytep>(data.data()), data.size());
    }

    static void collect(png_structp png, png_bytep data, std::size_t count) {
        static_cast<Sink*>(png_get_io_ptr(png))->write(data, count);
    }

    void choose_effort(const WriteOptions& options) {
        if (options.compression == Compression::none) {
            png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_NONE);
            png_set_compression_level(png, Z_NO_COMPRESSION);
        } else if (options.level.value_or(1) == 1) {
            // Trying every filter and searching for matches takes most of the time and gains little.
            png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_PAETH);
            png_set_compression_strategy(png, Z_RLE);
        } else {
            png_set_compression_level(png, *options.level);
        }
    }

    std::vector<Annotations::Block> after_pixels_;
};

StoredForm png_storage(const ImageInfo& info, const WriteOptions& options) {
    return {.info = {info.size, info.layout, integer_depth(info.depth)},
            .keeps_profile = true,
            .keeps_resolution = true,
            .keeps_exif = true,
            .uses_compression =
                is_any_of(options.compression, Compression::usual, Compression::none, Compression::deflate),
            .uses_level = options.compression != Compression::none};
}

}  // namespace

Codec png_codec() {
    return {
        .name = "PNG",
        .extensions = {".png"},
        .recognises = [](std::string_view file) { return file.starts_with("\x89PNG"); },
        .reader = make_reader<PngReader>,
        .storage = png_storage,
        .states = [](const ColourSpace&) { return true; },
        .writer = make_writer<PngWriter>,
    };
}

}  // namespace pixvet
