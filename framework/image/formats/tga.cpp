// stb decodes TGA. It overlooks a cut file, a run that passes the last pixel, the index of a palette's first
// colour, rows that go from the right, and premultiplied alpha.

#include <utility>

#include "image/formats/all.hpp"
#include "image/formats/byte_cursor.hpp"
#include "image/formats/stb.hpp"
#include "image/source.hpp"

namespace pixvet {
namespace {

constexpr std::size_t tga_header_bytes = 18;
constexpr std::size_t tga_footer_bytes = 26;
constexpr std::string_view tga_signature{"TRUEVISION-XFILE.\0", 18};

/// Only its fields' agreement marks a TGA file. The second byte rules out all else that stb knows.
bool is_tga(std::string_view start) {
    return start.size() >= tga_header_bytes && (start[1] & ~1) == 0 && stb_info(start);
}

class TgaReader : public StbReader {
public:
    explicit TgaReader(ByteSource& source) : StbReader(source), start_(source.part(0, tga_header_bytes)) {
        if (!is_tga(start_)) throw CodecError(ends_early);
        header.info = *stb_info(start_);
        if (has_palette() && field(3, 2) != 0)
            throw CodecError("a palette that does not start at index 0 is not supported");
        if ((field(17) & 0x10) != 0) header.orientation = Orientation::mirror_x;

        if (source.size() < tga_header_bytes + tga_footer_bytes) return;
        const std::string footer = source.part(source.size() - tga_footer_bytes, tga_footer_bytes);
        if (!footer.ends_with(tga_signature)) return;
        constexpr std::uint64_t kind_of_alpha = 494;  // its place in the extension area
        const std::uint32_t extension = ByteCursor(footer).little_endian(4);
        if (extension != 0 && source.part(extension + kind_of_alpha, 1) == "\4")
            header.info.alpha = Alpha::premultiplied;
    }

    void start() override {
        const std::string bytes = file.whole();
        after_pixels(bytes);
        decode(bytes);
    }

    std::vector<std::string> unwritable() override {
        std::vector<std::string> parts;
        if (field(0) > 0) parts.emplace_back("its ID field");
        if (has_palette()) parts.emplace_back("its palette");
        if (field(8, 4) != 0) parts.emplace_back("its place on the screen");
        if (header.info.bands == 3 && (field(16) + 7) / 8 == 2) parts.emplace_back("its 16-bit pixels");
        const std::string bytes = file.whole();
        std::string_view rest = after_pixels(bytes);
        if (rest.ends_with(tga_signature)) rest.remove_suffix(tga_signature.size());
        add_trailing_data(rest, parts);
        return parts;
    }

private:
    std::uint32_t field(std::size_t offset, int bytes = 1) const {
        return ByteCursor(start_, offset).little_endian(bytes);
    }
    bool has_palette() const { return field(1) == 1; }

    /// Throws unless they are all there.
    std::string_view after_pixels(std::string_view bytes) const {
        ByteCursor at(bytes, tga_header_bytes + field(0) + field(1) * field(5, 2) * ((field(7) + 7) / 8));
        const std::size_t pixel_bytes = (field(16) + 7) / 8;
        std::size_t left = std::size_t{field(12, 2)} * field(14, 2);
        if ((field(2) & 8) == 0) at.take(std::exchange(left, 0) * pixel_bytes);  // it has no runs
        while (left > 0) {
            const std::uint32_t packet = at.byte();
            const std::size_t count = (packet & 0x7F) + 1;
            if (count > left) throw CodecError("a run passes the end of the image");
            at.take((packet >= 0x80 ? 1 : count) * pixel_bytes);
            left -= count;
        }
        return at.rest();
    }

    std::string start_;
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
        .recognises = is_tga,
        .reader = make_reader<TgaReader>,
        .storage = tga_storage,
        .writer = [](Sink& sink, const FileSpec& spec) -> std::unique_ptr<RowWriter> {
            return std::make_unique<StbWriter>(sink, spec.info.image(), encode_tga);
        },
    };
}

}  // namespace pixvet
