#include <algorithm>

#include "image/formats/all.hpp"
#include "image/formats/byte_cursor.hpp"
#include "image/formats/stb.hpp"
#include "image/source.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

constexpr std::size_t pixel_bytes = 4;

/// Leaves `at` on the first row. Accepts only what stb is sure to read in the same way.
Size read_header(ByteCursor& at) {
    bool rgbe = false;
    for (std::string_view line = at.line(); !line.empty(); line = at.line()) {
        if (line.front() == '\0') throw CodecError("its header is not text");
        rgbe = rgbe || line == "FORMAT=32-bit_rle_rgbe";
    }
    if (!rgbe) throw CodecError("only FORMAT=32-bit_rle_rgbe is supported");

    const std::string_view resolution = at.line();
    std::vector<std::string_view> words = split(resolution, " ");
    std::erase(words, "");
    constexpr std::size_t longest_line = 100;
    if (resolution.size() <= longest_line && words.size() == 4 && words[0] == "-Y" && words[2] == "+X") {
        const auto height = parse_number<std::int64_t>(words[1]);
        const auto width = parse_number<std::int64_t>(words[3]);
        if (width && height) return checked_size(*width, *height);
    }
    throw CodecError("its size is not given as '-Y HEIGHT +X WIDTH'");
}

bool starts_runs(std::string_view row) {
    return row.size() > 2 && row.starts_with("\2\2") && static_cast<unsigned char>(row[2]) < 0x80;
}

void require_row_of_runs(ByteCursor& at, std::uint32_t width) {
    if (at.big_endian(4) != (0x02020000 | width)) throw CodecError("a row has a damaged start");
    for (std::size_t channel = 0; channel < pixel_bytes; ++channel) {
        for (std::uint32_t left = width; left > 0;) {
            const std::uint32_t code = at.byte();
            const bool repeats = code > 128;
            const std::uint32_t count = repeats ? code - 128 : code;
            if (count == 0 || count > left) throw CodecError("a run does not fit its row");
            at.take(repeats ? 1 : count);
            left -= count;
        }
    }
}

class HdrReader : public StbReader {
public:
    explicit HdrReader(ByteSource& source) : source_(source) {
        constexpr std::size_t longest_header = 1 << 20;
        const std::string start = source.part(0, longest_header);
        ByteCursor at(start);
        header.info = {read_header(at), Layout::rgb, Depth::f32};
        pixels_start_ = start.size() - at.rest().size();
    }

    void start() override {
        const std::string file = source_.whole();
        ByteCursor at(file, pixels_start_);
        const auto [width, height] = header.info.size;
        if (width >= 8 && width < 0x8000 && starts_runs(at.rest())) {
            for (int y = 0; y < height; ++y) require_row_of_runs(at, width);
        } else {
            at.take(pixel_bytes * width * height);
        }
        decode(file);
    }

private:
    ByteSource& source_;
    std::size_t pixels_start_ = 0;
};

bool is_hdr(std::string_view file) {
    return file.starts_with("#?RADIANCE\n") || file.starts_with("#?RGBE\n");
}

StoredForm hdr_storage(const ImageInfo& info, const WriteOptions& /*options*/) {
    // Its floats are three bytes and a shared exponent.
    return {{info.size, Layout::rgb, Depth::f32},
            info.depth == Depth::u8 ? "" : "keeps only 8 significant bits"};
}

int encode_hdr(stbi_write_func* output, void* context, Image& image) {
    // The format has no sign, NaN or infinity, and stb would write them as arbitrary colours.
    constexpr float largest = 0x1.FEp126F;
    const std::span values(reinterpret_cast<float*>(image.bytes().data()),
                           image.bytes().size() / sizeof(float));
    for (float& value : values) value = value > 0 ? std::min(value, largest) : 0;
    const auto [width, height] = image.info().size;
    return stbi_write_hdr_to_func(output, context, width, height, 3, values.data());
}

}  // namespace

Codec hdr_codec() {
    return {
        .name = "Radiance HDR",
        .extensions = {".hdr"},
        .is_encoded_whole = true,
        .recognises = is_hdr,
        .reader = make_reader<HdrReader>,
        .storage = hdr_storage,
        .writer = [](Sink& sink, const FileSpec& spec) -> std::unique_ptr<RowWriter> {
            return std::make_unique<StbWriter>(sink, spec.info.image(), encode_hdr);
        },
    };
}

}  // namespace pixvet
