#include <optional>

#include "image/formats/all.hpp"
#include "image/formats/byte_cursor.hpp"
#include "image/formats/stb.hpp"
#include "image/source.hpp"

namespace pixvet {
namespace {

constexpr std::size_t tga_header_bytes = 18;

struct Header {
    std::size_t pixels_start = 0;
    std::uint32_t first_colour = 0;  ///< the index of the palette's first entry
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::size_t pixel_bytes = 0;
    bool run_lengths = false;
    bool right_to_left = false;
};

bool is_colour_bits(std::uint32_t bits) {
    return bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

/// Nothing unless the fields agree with each other, which is all that marks a TGA file.
std::optional<Header> parse_header(std::string_view file) {
    if (file.size() < tga_header_bytes) return std::nullopt;
    Header header;
    ByteCursor at(file);
    header.pixels_start = tga_header_bytes + at.byte();
    const std::uint32_t has_palette = at.byte();
    const std::uint32_t type = at.byte();
    const std::uint32_t first_colour = at.little_endian(2);
    const std::uint32_t colours = at.little_endian(2);
    const std::uint32_t colour_bits = at.byte();
    at.take(4);  // its place on a screen
    header.width = at.little_endian(2);
    header.height = at.little_endian(2);
    const std::uint32_t bits = at.byte();
    header.right_to_left = (at.byte() & 0x10) != 0;
    header.pixel_bytes = (bits + 7) / 8;
    header.run_lengths = (type & 8) != 0;

    const std::uint32_t kind = type & ~8U;
    const bool indexed =
        has_palette == 1 && kind == 1 && is_colour_bits(colour_bits) && (bits == 8 || bits == 16);
    const bool direct = has_palette == 0 && (kind == 2 || kind == 3) && is_colour_bits(bits);
    if ((!indexed && !direct) || header.width == 0 || header.height == 0) return std::nullopt;
    if (indexed) {
        header.first_colour = first_colour;
        header.pixels_start += colours * ((colour_bits + 7) / 8);
    }
    return header;
}

void require_pixels(std::string_view file, const Header& header) {
    ByteCursor at(file, header.pixels_start);
    std::size_t left = std::size_t{header.width} * header.height;
    if (!header.run_lengths) {
        at.take(left * header.pixel_bytes);
        return;
    }
    while (left > 0) {
        const std::uint32_t packet = at.byte();
        const std::size_t count = (packet & 0x7F) + 1;
        if (count > left) throw CodecError("a run passes the end of the image");
        at.take((packet >= 0x80 ? 1 : count) * header.pixel_bytes);
        left -= count;
    }
}

class TgaReader : public StbReader {
public:
    explicit TgaReader(ByteSource& source) : source_(source) {
        const std::string start = source.part(0, tga_header_bytes);
        const std::optional<Header> fields = parse_header(start);
        if (!fields) throw CodecError(ends_early);
        fields_ = *fields;
        if (fields_.first_colour != 0)
            throw CodecError("a palette that does not start at index 0 is not supported");
        header.info = {checked_size(fields_.width, fields_.height), stb_layout(start), Depth::u8};
        if (fields_.right_to_left) header.orientation = Orientation::mirror_x;
    }

    void start() override {
        const std::string file = source_.whole();
        require_pixels(file, fields_);
        decode(file);
    }

private:
    ByteSource& source_;
    Header fields_;
};

StoredForm tga_storage(const ImageInfo& info, const WriteOptions& /*options*/) {
    return {{info.size, info.layout, Depth::u8}};
}

int encode_tga(stbi_write_func* output, void* context, Image& image) {
    const ImageInfo& info = image.info();
    return stbi_write_tga_to_func(output, context, info.size.width, info.size.height,
                                  channel_count(info.layout), image.bytes().data());
}

}  // namespace

Codec tga_codec() {
    return {
        .name = "TGA",
        .extensions = {".tga"},
        .max_side = 0xFFFF,
        .is_encoded_whole = true,
        .recognises = [](std::string_view file) { return parse_header(file).has_value(); },
        .reader = make_reader<TgaReader>,
        .storage = tga_storage,
        .writer = [](Sink& sink, const FileSpec& spec) -> std::unique_ptr<RowWriter> {
            return std::make_unique<StbWriter>(sink, spec.info.image(), encode_tga);
        },
    };
}

}  // namespace pixvet
