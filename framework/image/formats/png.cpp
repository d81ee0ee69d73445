#include <png.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <new>

#include "image/formats/all.hpp"
#include "image/formats/error_trap.hpp"
#include "image/formats/png_chunks.hpp"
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

class PngReader : public RowReader, PngState<false> {
public:
    explicit PngReader(ByteSource& source) : file_(source) {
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
        is_whole_ = read_png_chunks(source, header);
    }

    void start() override {
        if (!is_whole_) throw CodecError(ends_early);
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

    SourceCursor file_;
    bool is_whole_ = false;
    ImageInfo info_;
    int y_ = 0;
    std::array<std::vector<std::byte>, PNG_INTERLACE_ADAM7_PASSES> passes_;
};

class PngWriter : public RowWriter, PngState<true> {
public:
    PngWriter(Sink& sink, const FileSpec& spec) {
        const ImageInfo info = spec.info.image();
        const auto chunks = png_chunks_of(spec.metadata);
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
            for (const auto& [name, data] : chunks)
                png_write_chunk(png, reinterpret_cast<png_const_bytep>(name.data()),
                                reinterpret_cast<png_const_bytep>(data.data()), data.size());
            use_host_byte_order(png);
        });
    }

    void write(std::span<const std::byte> row) override {
        trap.run([&] { png_write_row(png, reinterpret_cast<png_const_bytep>(row.data())); });
    }

    void finish() override {
        trap.run([&] { png_write_end(png, nullptr); });
    }

private:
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
};

StoredForm png_storage(const ImageInfo& info, const WriteOptions& options) {
    return {.info = {info.size, info.layout, integer_depth(info.depth)},
            .keeps_profile = true,
            .keeps_resolution = true,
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
