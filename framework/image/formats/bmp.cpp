// stb decodes BMP, but is given each file with one kind of header. It has no runs, refuses or misreads four
// of the seven headers and a gap before the pixels, takes the colours that a short palette lacks from
// uninitialised memory, and fills in a cut file.

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "image/formats/all.hpp"
#include "image/formats/byte_cursor.hpp"
#include "image/formats/stb.hpp"
#include "image/sink.hpp"
#include "image/source.hpp"
#include "support/any_of.hpp"

namespace pixvet {
namespace {

constexpr std::uint32_t file_header_bytes = 14;
constexpr std::uint32_t os2_header_bytes = 12;
constexpr std::uint32_t v4_header_bytes = 108;
constexpr std::uint32_t v5_header_bytes = 124;

/// Places in a file with a header of version 5.
namespace bmp_field {
constexpr std::size_t pixels = 10, length = 14, width = 18, height = 22, bits = 28, compression = 30,
                      resolution = 38, alpha_mask = 66, space = 70, end_points = 74, profile = 126;
}  // namespace bmp_field

enum BmpCompression : std::uint32_t { bmp_plain, bmp_runs_of_8_bits, bmp_runs_of_4_bits, bmp_bit_fields };

bool is_bmp(std::string_view start) {
    return start.starts_with("BM") &&
           (start.size() < bmp_field::width ||
            is_any_of(ByteCursor(start, bmp_field::length).little_endian(4), os2_header_bytes, 40U, 52U, 56U,
                      64U, v4_header_bytes, v5_header_bytes));
}

/// The headers with all the fields of version 5, of which those that the file lacks are 0.
std::string widened_header(std::string_view start) {
    const std::uint32_t length = ByteCursor(start, bmp_field::length).little_endian(4);
    const bool has_masks = length != os2_header_bytes &&
                           ByteCursor(start, bmp_field::compression).little_endian(4) == bmp_bit_fields;
    std::string fields(ByteCursor(start).take(file_header_bytes + std::max(length, has_masks ? 52U : 0U)));
    if (length == os2_header_bytes) fields.insert(22, 2, '\0').insert(20, 2, '\0');  // its sides have 16 bits
    fields.resize(file_header_bytes + v5_header_bytes);
    return fields;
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

class BmpReader : public StbReader {
public:
    explicit BmpReader(ByteSource& source)
        : StbReader(source), fields_(widened_header(source.part(0, file_header_bytes + v5_header_bytes))) {
        if (compression() > bmp_bit_fields)
            throw CodecError(fmt::format("compression {} is not supported", compression()));
        if (!is_any_of(bits(), 1U, 4U, 8U, 16U, 24U, 32U) || (has_runs() && bits() * compression() != 8))
            throw CodecError(fmt::format("{} bits a pixel are not supported with its compression", bits()));
        const auto side = [&](std::size_t place) -> std::int64_t { return static_cast<int>(field(place)); };
        const bool alpha = compression() == bmp_bit_fields ? field(bmp_field::alpha_mask) != 0 : bits() == 32;
        header.info = {checked_size(side(bmp_field::width), std::abs(side(bmp_field::height))),
                       alpha ? Layout::rgba : Layout::rgb, Depth::u8};
        header.metadata.resolution =
            resolution_from_metres(field(bmp_field::resolution), field(bmp_field::resolution + 4));

        if (space() != "DEBM") return;  // an embedded profile, backwards
        const std::uint64_t offset = std::uint64_t{file_header_bytes} + field(bmp_field::profile);
        const std::size_t size = field(bmp_field::profile + 4);
        if (!source.has(offset, size)) throw CodecError(ends_early);
        header.metadata.colour.icc_profile = source.part(offset, std::min(size, max_profile_bytes + 1));
    }

    void start() override {
        std::string bytes = file.whole();
        const std::uint32_t palette_start = file_header_bytes + field(bmp_field::length);
        const std::uint32_t pixels_start = field(bmp_field::pixels);
        if (pixels_start < palette_start) throw CodecError("its pixels start inside its header");
        ByteCursor at(bytes, palette_start);
        std::string start = fields_.substr(0, file_header_bytes + v4_header_bytes) +
                            full_palette(at.take(pixels_start - palette_start));
        start.replace(bmp_field::pixels, 8,
                      little_endian_bytes(start.size(), 4) + little_endian_bytes(v4_header_bytes, 4));
        start.replace(bmp_field::bits - 2, 2, little_endian_bytes(1, 2));  // one plane
        if (has_runs()) {
            start.replace(bmp_field::bits, 4, little_endian_bytes(8, 4));  // and no compression
            return decode(expand_runs(at, header.info.size, bits() == 4).insert(0, start));
        }
        at.take(stored_bytes());
        decode(bytes.replace(0, pixels_start, start));
    }

    std::vector<std::string> unwritable() override {
        std::vector<std::string> parts;
        if (bits() <= 8) parts.emplace_back("its palette");
        if (bits() == 16) parts.emplace_back("its 16-bit pixels");
        const bool is_calibrated = field(bmp_field::space) == 0 && field(bmp_field::end_points) != 0;
        if (is_calibrated || space() == "DEBM" || space() == "KNIL")
            parts.emplace_back("its colour profile");
        else if (!has_runs())  // the last row's padding may be anything
            add_trailing_data(file.part(field(bmp_field::pixels) + (stored_bytes() + 3) / 4 * 4, file.size()),
                              parts);
        return parts;
    }

private:
    std::uint32_t field(std::size_t place) const { return ByteCursor(fields_, place).little_endian(4); }
    std::uint32_t bits() const { return field(bmp_field::bits) & 0xFFFF; }
    std::uint32_t compression() const { return field(bmp_field::compression); }
    std::string space() const { return fields_.substr(bmp_field::space, 4); }
    bool has_runs() const {
        return compression() == bmp_runs_of_8_bits || compression() == bmp_runs_of_4_bits;
    }

    /// Some programs leave the last row unpadded.
    std::size_t stored_bytes() const {
        const std::size_t row = (std::size_t{bits()} * header.info.size.width + 7) / 8;
        return (row + 3) / 4 * 4 * (header.info.size.height - 1) + row;
    }

    /// Four bytes for each of 256 colours, if the pixels are indices.
    std::string full_palette(std::string_view colours) const {
        if (bits() > 8) return {};
        const std::size_t step = field(bmp_field::length) == os2_header_bytes ? 3 : 4;
        if (colours.size() < step) throw CodecError("it has no palette");
        std::string palette(4 * 256, '\0');
        for (std::size_t i = 0; i < std::min<std::size_t>(colours.size() / step, 256); ++i)
            colours.copy(&palette[4 * i], 3, i * step);
        return palette;
    }

    std::string fields_;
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
        file_.seek(bmp_field::resolution);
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
