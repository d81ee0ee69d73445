// stb decodes Radiance HDR. It fills in a cut file, never ends on a run of no pixels, starts the picture
// again at a row whose first bytes are damaged, and skips the header's lines.

#include <algorithm>
#include <sstream>

#include "image/formats/all.hpp"
#include "image/formats/byte_cursor.hpp"
#include "image/formats/stb.hpp"
#include "image/source.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

class HdrReader : public StbReader {
public:
    explicit HdrReader(ByteSource& source) : StbReader(source) {
        constexpr std::size_t longest_header = 1 << 20;
        const std::string start = source.part(0, longest_header);
        ByteCursor at(start);
        for (std::string_view line = at.line(); !line.empty(); line = at.line()) take_line(line);
        std::vector<std::string_view> words = split(at.line(), " ");
        std::erase(words, "");
        pixels_start_ = start.size() - at.rest().size();
        if (words.size() != 4 || !stb_info(start))
            throw CodecError(
                "only FORMAT=32-bit_rle_rgbe, with a size of '-Y HEIGHT +X WIDTH', is supported");
        // stb's own numbers wrap round, and stop at a damaged digit.
        const auto side = [&](int word) { return parse_number<std::int64_t>(words[word]).value_or(0); };
        header.info = {checked_size(side(3), side(1)), Layout::rgb, Depth::f32};
    }

    void start() override {
        const std::string bytes = file.whole();
        after_rows(bytes);
        decode(bytes);
    }

    std::vector<std::string> unwritable() override {
        std::vector<std::string> parts;
        if (is_exposed_) parts.emplace_back("its exposure");
        if (has_other_lines_) parts.emplace_back("the lines of its header");
        add_trailing_data(after_rows(file.whole()), parts);
        return parts;
    }

private:
    void take_line(std::string_view line) {
        if (line.front() == '\0') throw CodecError("its header is not text");  // stb would stop here
        const std::string_view value = trim(line.substr(line.find('=') + 1));
        if (line.starts_with("EXPOSURE="))
            is_exposed_ = is_exposed_ || parse_number<double>(value) != 1.0;
        else if (!line.starts_with("#?") && !line.starts_with("FORMAT=") &&
                 !line.starts_with("# Written by stb"))
            has_other_lines_ = true;
        if (!line.starts_with("PRIMARIES=")) return;
        std::array<double, 8> xy{};
        std::istringstream numbers{std::string(value)};
        if (numbers >> xy[2] >> xy[3] >> xy[4] >> xy[5] >> xy[6] >> xy[7] >> xy[0] >> xy[1] && xy[1] > 0)
            header.metadata.colour = {.gamma = 1, .chromaticities = xy};
    }

    /// Throws unless they are all there.
    std::string_view after_rows(std::string_view bytes) const {
        ByteCursor at(bytes, pixels_start_);
        const auto [width, height] = header.info.size;
        const bool has_runs = width >= 8 && width < 0x8000 && ByteCursor(at).big_endian(4) >> 15 == 0x0404;
        if (!has_runs) at.take(std::size_t{4} * width * height);
        for (int plane = 0; has_runs && plane < 4 * height; ++plane) {
            if (plane % 4 == 0 && at.big_endian(4) != (0x02020000U | width))
                throw CodecError("a row has a damaged start");
            for (std::uint32_t left = width; left > 0;) {
                const std::uint32_t code = at.byte();
                const std::uint32_t count = code > 128 ? code - 128 : code;
                if (count == 0 || count > left) throw CodecError("a run does not fit its row");
                at.take(code > 128 ? 1 : count);
                left -= count;
            }
        }
        return at.rest();
    }

    std::size_t pixels_start_ = 0;
    bool is_exposed_ = false;
    bool has_other_lines_ = false;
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
