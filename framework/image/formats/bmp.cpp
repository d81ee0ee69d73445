#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "image/formats/all.hpp"
#include "image/formats/byte_cursor.hpp"
#include "image/formats/stb.hpp"
#include "image/sink.hpp"
#include "image/source.hpp"

namespace pixvet {
namespace {

constexpr std::uint32_t file_header_bytes = 14;
constexpr std::uint32_t os2_header_bytes = 12;
constexpr std::uint32_t v4_header_bytes = 108;
constexpr std::uint32_t v5_header_bytes = 124;
constexpr std::uint32_t resolution_offset = 38;

constexpr std::uint32_t uncompressed = 0;
constexpr std::uint32_t runs_of_8_bits = 1;
constexpr std::uint32_t runs_of_4_bits = 2;
constexpr std::uint32_t bit_fields = 3;

struct Bitmap {
    std::int32_t width = 0;
    std::int32_t height = 0;  ///< negative if the top row comes first
    std::uint32_t bits = 0;
    std::uint32_t compression = uncompressed;
    std::array<std::uint32_t, 4> masks{};
    std::string palette;  ///< four bytes a colour, and a colour for every index
    std::string pixels;

    bool has_runs() const { return compression == runs_of_8_bits || compression == runs_of_4_bits; }
};

/// The length of the second header, which tells its version.
std::uint32_t header_bytes(std::string_view file) {
    return ByteCursor(file, file_header_bytes).little_endian(4);
}

bool is_bmp(std::string_view file) {
    constexpr std::array<std::uint32_t, 7> versions = {os2_header_bytes, 40, 52, 56, 64, v4_header_bytes,
                                                       v5_header_bytes};
    return file.starts_with("BM") &&
           (file.size() < file_header_bytes + 4 || std::ranges::count(versions, header_bytes(file)) > 0);
}

Bitmap read_bitmap_header(std::string_view file) {
    Bitmap bitmap;
    const std::uint32_t length = header_bytes(file);
    const int side_bytes = length == os2_header_bytes ? 2 : 4;
    ByteCursor at(file, file_header_bytes + 4);
    bitmap.width = static_cast<std::int32_t>(at.little_endian(side_bytes));
    bitmap.height = static_cast<std::int32_t>(at.little_endian(side_bytes));
    at.take(2);  // planes
    bitmap.bits = at.little_endian(2);
    if (length != os2_header_bytes) bitmap.compression = at.little_endian(4);
    if (bitmap.compression == bit_fields) {
        at.take(20);  // length, resolution and counts of colours
        for (int i = 0; i < (length < 56 ? 3 : 4); ++i) bitmap.masks[i] = at.little_endian(4);
    } else if (bitmap.has_runs()) {
        if (bitmap.bits != (bitmap.compression == runs_of_8_bits ? 8 : 4))
            throw CodecError("its runs and its pixels differ in their bits");
    } else if (bitmap.compression != uncompressed) {
        throw CodecError(fmt::format("compression {} is not supported", bitmap.compression));
    }
    if (std::ranges::count(std::array{1U, 4U, 8U, 16U, 24U, 32U}, bitmap.bits) == 0)
        throw CodecError(fmt::format("{} bits a pixel are not supported", bitmap.bits));
    return bitmap;
}

/// Padded rows of a byte a pixel. Those that the file says to skip have the first colour.
std::string expand_runs(ByteCursor at, Size size, bool has_nibbles) {
    enum Escape { end_of_row, end_of_image, move };
    const std::size_t padded = (size.width + 3) / 4 * 4;
    std::string pixels;
    std::size_t x = 0;
    std::size_t y = 0;
    const auto put = [&](std::uint32_t byte, std::uint32_t i) {
        // Some programs encode a row's padding too.
        if (x > padded || y >= static_cast<std::size_t>(size.height))
            throw CodecError("a run leaves the image");
        pixels.resize((y + 1) * padded);
        if (x < padded) pixels[y * padded + x] = !has_nibbles ? byte : i % 2 == 0 ? byte >> 4 : byte & 15;
        ++x;
    };
    for (;;) {
        const std::uint32_t count = at.byte();
        const std::uint32_t code = at.byte();
        for (std::uint32_t i = 0; i < count; ++i) put(code, i);
        if (count > 0) continue;
        if (code == end_of_image) break;
        if (code == end_of_row) {
            x = 0;
            ++y;
        } else if (code == move) {
            x += at.byte();
            y += at.byte();
        } else {
            const std::string_view bytes = at.take(((has_nibbles ? (code + 1) / 2 : code) + 1) / 2 * 2);
            for (std::uint32_t i = 0; i < code; ++i)
                put(static_cast<unsigned char>(bytes[has_nibbles ? i / 2 : i]), i);
        }
    }
    if (y + 1 < static_cast<std::size_t>(size.height)) throw CodecError("its runs stop before its last row");
    pixels.resize(padded * size.height);
    return pixels;
}

void read_pixels(std::string_view file, Size size, Bitmap& bitmap) {
    const std::uint32_t palette_start = file_header_bytes + header_bytes(file);
    const std::uint32_t pixels_start = ByteCursor(file, 10).little_endian(4);
    if (pixels_start < palette_start) throw CodecError("its pixels start inside its header");

    ByteCursor at(file, palette_start);
    std::string_view colours = at.take(pixels_start - palette_start);
    if (bitmap.bits <= 8) {
        const std::size_t step = header_bytes(file) == os2_header_bytes ? 3 : 4;
        const std::size_t full = std::size_t{4} << bitmap.bits;
        if (colours.size() < step) throw CodecError("it has no palette");
        for (; colours.size() >= step && bitmap.palette.size() < full; colours.remove_prefix(step))
            bitmap.palette.append(colours.substr(0, 3)).push_back('\0');
        bitmap.palette.resize(full);
    }

    if (bitmap.has_runs()) {
        bitmap.pixels = expand_runs(at, size, bitmap.bits == 4);
        bitmap.compression = uncompressed;
        bitmap.bits = 8;
        bitmap.palette.resize(std::size_t{4} << bitmap.bits);
        return;
    }
    // Some programs leave the last row unpadded.
    const std::size_t row_bytes = (std::size_t{bitmap.bits} * size.width + 7) / 8;
    const std::size_t padded = (row_bytes + 3) / 4 * 4;
    bitmap.pixels = at.take(padded * (size.height - 1) + row_bytes);
}

/// The same picture with a version 4 header, a full palette and no gaps. stb refuses or misreads several
/// other arrangements, and takes the colours that a short palette lacks from uninitialised memory.
std::string in_plainest_form(const Bitmap& bitmap) {
    std::string file = "BM";
    const auto put = [&](std::uint32_t value) { file += little_endian_bytes(value, 4); };
    file.resize(10);
    put(file_header_bytes + v4_header_bytes + bitmap.palette.size());
    put(v4_header_bytes);
    put(bitmap.width);
    put(bitmap.height);
    put(1 | bitmap.bits << 16);  // one plane
    put(bitmap.compression);
    file.resize(file.size() + 20);
    std::ranges::for_each(bitmap.masks, put);
    file.resize(file_header_bytes + v4_header_bytes);
    file.append(bitmap.palette).append(bitmap.pixels);
    return file;
}

class BmpReader : public StbReader {
public:
    explicit BmpReader(ByteSource& source) : source_(source) {
        const std::string start = source.part(0, file_header_bytes + v5_header_bytes);
        bitmap_ = read_bitmap_header(start);
        const bool alpha = bitmap_.compression == bit_fields ? bitmap_.masks[3] != 0 : bitmap_.bits == 32;
        header.info = {checked_size(bitmap_.width, std::abs(std::int64_t{bitmap_.height})),
                       alpha ? Layout::rgba : Layout::rgb, Depth::u8};
        read_metadata(start);
    }

    void start() override {
        read_pixels(source_.whole(), header.info.size, bitmap_);
        const std::string file = in_plainest_form(bitmap_);
        std::string().swap(bitmap_.pixels);
        decode(file);
    }

private:
    void read_metadata(std::string_view start) {
        const auto field = [&](std::size_t offset) { return ByteCursor(start, offset).little_endian(4); };
        if (header_bytes(start) == os2_header_bytes) return;
        header.metadata.resolution =
            resolution_from_metres(field(resolution_offset), field(resolution_offset + 4));
        constexpr std::uint32_t profile_embedded = 0x4D424544;
        if (header_bytes(start) != v5_header_bytes || field(70) != profile_embedded) return;
        const std::uint64_t offset = std::uint64_t{file_header_bytes} + field(126);
        if (!source_.has(offset, field(130))) throw CodecError(ends_early);
        header.metadata.colour.icc_profile =
            source_.part(offset, std::min<std::size_t>(field(130), max_profile_bytes + 1));
    }

    ByteSource& source_;
    Bitmap bitmap_;
};

StoredForm bmp_storage(const ImageInfo& info, const WriteOptions& /*options*/) {
    return {.info = {info.size, has_alpha(info.layout) ? Layout::rgba : Layout::rgb, Depth::u8},
            .keeps_resolution = true};
}

int encode_bmp(stbi_write_func* output, void* context, Image& image) {
    const ImageInfo& info = image.info();
    return stbi_write_bmp_to_func(output, context, info.size.width, info.size.height,
                                  channel_count(info.layout), image.bytes().data());
}

class BmpWriter : public StbWriter {
public:
    BmpWriter(Sink& sink, const FileSpec& spec)
        : StbWriter(sink, spec.info.image(), encode_bmp),
          file_(sink),
          resolution_(spec.metadata.resolution) {}

    void finish() override {
        StbWriter::finish();
        if (!resolution_) return;
        file_.seek(resolution_offset);
        for (const double an_inch : {resolution_->x, resolution_->y})
            file_.write(little_endian_bytes(pixels_a_metre(an_inch), 4));
    }

private:
    Sink& file_;
    std::optional<Resolution> resolution_;
};

}  // namespace

Codec bmp_codec() {
    return {
        .name = "BMP",
        .extensions = {".bmp"},
        .is_encoded_whole = true,
        .recognises = is_bmp,
        .reader = make_reader<BmpReader>,
        .storage = bmp_storage,
        .writer = make_writer<BmpWriter>,
    };
}

}  // namespace pixvet
