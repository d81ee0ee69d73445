#include "image/formats/png_annotations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "image/formats/byte_cursor.hpp"
#include "image/formats/exif.hpp"
#include "image/formats/losses.hpp"
#include "image/formats/photoshop.hpp"
#include "image/formats/xmp.hpp"

namespace pixvet {
namespace {

constexpr std::string_view png_xmp_keyword = "XML:com.adobe.xmp";
/// ImageMagick and GIMP store EXIF, XMP and Photoshop's data as text under this and a word.
constexpr std::string_view raw_profile_keyword = "Raw profile type ";

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, name) > 0;
}

bool is_text_chunk(std::string_view name) {
    return is_among(name, {"tEXt", "zTXt", "iTXt"});
}

std::string_view keyword_of(std::string_view data) {
    return data.substr(0, data.find('\0'));
}

std::string text_of_chunk(std::string_view name, std::string_view data) {
    constexpr std::size_t most_text_bytes = std::size_t{64} << 20;
    ByteCursor at(data, keyword_of(data).size() + 1);
    const bool is_packed = name == "zTXt" || (name == "iTXt" && at.byte() != 0);
    if (name != "tEXt") at.take(1);  // the method
    for (int i = 0; i < 2 && name == "iTXt"; ++i)
        at.take(keyword_of(at.rest()).size() + 1);  // of translation
    if (!is_packed) return std::string(at.rest());
    std::optional<std::string> text = png_inflated(at.rest(), most_text_bytes);
    if (!text) throw CodecError("its text is damaged");
    return std::move(*text);
}

/// From lines of a name, a length, and hexadecimal digits.
std::string from_raw_profile(std::string_view text) {
    ByteCursor at(text);
    for (int i = 0; i < 3; ++i) at.line();
    std::string digits(at.rest());
    std::erase(digits, '\n');
    std::string bytes(digits.size() / 2, '\0');
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        unsigned char value = 0;
        const char* pair = digits.data() + 2 * i;
        if (std::from_chars(pair, pair + 2, value, 16).ptr != pair + 2)
            throw CodecError("its text is damaged");
        bytes[i] = static_cast<char>(value);
    }
    return bytes;
}

std::string to_raw_profile(std::string_view kind, std::string_view bytes) {
    std::string text = fmt::format("\n{}\n{:8}", kind, bytes.size());
    for (std::size_t i = 0; i < bytes.size(); ++i)
        text += fmt::format("{}{:02x}", i % 36 == 0 ? "\n" : "", static_cast<unsigned char>(bytes[i]));
    return text + '\n';
}

class PngAnnotations {
public:
    explicit PngAnnotations(std::string_view header) : bits_(header.at(8)), has_palette_(header.at(9) == 3) {
        if (has_palette_)
            lost.insert("its palette");
        else if (bits_ < 8)
            lost.insert(fmt::format("its {}-bit samples", bits_));
    }

    void add(const std::string& name, std::string data) {
        const bool is_safe_to_copy = name[3] >= 'a';  // whatever becomes of the pixels
        if (name == "eXIf") {
            keep_first(found.exif, bare_exif(data), "EXIF", lost);
        } else if (is_text_chunk(name)) {
            add_text(name, std::move(data));
        } else if (name == "bKGD") {
            add_background(data);
        } else if (name == "PLTE" || name == "sPLT") {
            if (!has_palette_) lost.insert("its suggested palette");
            if (name == "PLTE") palette_ = std::move(data);
        } else if (name == "sBIT") {
            if (data.find_first_not_of(static_cast<char>(has_palette_ ? 8 : bits_)) != std::string::npos)
                lost.insert("its number of significant bits");
        } else if (name == "pHYs") {
            if (data.ends_with('\0')) found.blocks.push_back({name, std::move(data)});  // only a ratio
        } else if (is_among(name, {"acTL", "fcTL"})) {
            lost.insert("its animation");
        } else if (is_among(name, {"caBX", "dSIG"})) {
            lost.insert(name == "caBX" ? "its content credentials" : "its signature");
        } else if (is_safe_to_copy || is_among(name, {"tIME", "sCAL", "pCAL", "sTER", "mDCV", "cLLI"})) {
            found.blocks.push_back({name, std::move(data)});
        } else if (name != "orNT" || data > "\1") {  // ImageMagick's orientation
            lost.insert(fmt::format("its {} chunk", name));
        }
    }

    Annotations found;
    Losses lost;

private:
    void add_text(const std::string& name, std::string data) {
        const std::string keyword(keyword_of(data));
        if (keyword == png_xmp_keyword) return keep_first(found.xmp, text_of_chunk(name, data), "XMP", lost);
        const std::string kind =
            keyword.starts_with(raw_profile_keyword) ? keyword.substr(raw_profile_keyword.size()) : "";
        if (!is_among(kind, {"exif", "APP1", "xmp", "8bim", "iptc"}))
            return found.blocks.push_back({name, std::move(data)});
        const std::string bytes = from_raw_profile(text_of_chunk(name, data));
        if (kind == "xmp") return keep_first(found.xmp, bytes, "XMP", lost);
        if (kind == "exif" || bytes.starts_with(exif_signature))
            return keep_first(found.exif, bare_exif(bytes), "EXIF", lost);
        const std::string kept = without_photoshop_thumbnails(bytes);
        if (kept == bytes) return found.blocks.push_back({name, std::move(data)});
        found.blocks.push_back({"tEXt", keyword + '\0' + to_raw_profile(kind, kept)});
    }

    /// As 16-bit RGB, since the pixels may be written in another form.
    void add_background(std::string_view data) {
        std::string colour;
        for (std::size_t c = 0; c < 3; ++c) {
            const std::uint32_t value = has_palette_
                                            ? ByteCursor(palette_, 3 * ByteCursor(data).byte() + c).byte()
                                            : ByteCursor(data, data.size() == 2 ? 0 : 2 * c).big_endian(2);
            colour += big_endian_bytes(value * (0xFFFF / ((1U << (has_palette_ ? 8 : bits_)) - 1)), 2);
        }
        found.blocks.push_back({"bKGD", colour});
    }

    int bits_;
    bool has_palette_;
    std::string palette_;
};

std::string background_for(std::string_view colour, const RasterInfo& info) {
    ByteCursor at(colour);
    std::vector<std::uint32_t> values{at.big_endian(2), at.big_endian(2), at.big_endian(2)};
    if (info.bands < 3) values = {(299 * values[0] + 587 * values[1] + 114 * values[2] + 500) / 1000};
    std::string data;
    for (const std::uint32_t value : values)
        data += big_endian_bytes(info.type == SampleType::u8 ? (value + 128) / 257 : value, 2);
    return data;
}

/// ImageMagick repeats EXIF's fields as text.
void update_exif_text(Annotations::Block& chunk, Size size) {
    const std::string keyword(keyword_of(chunk.bytes));
    const int value =
        is_among(keyword, {"exif:PixelXDimension", "exif:ExifImageWidth", "exif:ImageWidth"}) ? size.width
        : is_among(keyword, {"exif:PixelYDimension", "exif:ExifImageLength", "exif:ImageLength"})
            ? size.height
        : keyword == "exif:Orientation" ? 1
                                        : 0;
    if (value > 0) chunk = {"tEXt", keyword + '\0' + std::to_string(value)};
}

}  // namespace

Annotations png_annotations(ByteSource& source, const PngOutline& outline,
                            std::vector<std::string>& unwritable) {
    const PngChunk* header = outline.find("IHDR");
    if (header == nullptr || !outline.end) throw CodecError(ends_early);
    PngAnnotations all(header->data(source));
    std::vector<Annotations::Block>& blocks = all.found.blocks;
    bool is_after_pixels = false;
    for (const PngChunk& chunk : outline.chunks) {
        if (chunk.name == "IDAT" && !std::exchange(is_after_pixels, true)) blocks.push_back({"IDAT"});
        // These are the pixels and their colours, or only help to decode them.
        if (is_among(chunk.name, {"IHDR", "IDAT", "fdAT", "tRNS", "hIST", "iDOT", "cICP", "iCCP", "sRGB",
                                  "gAMA", "cHRM"}))
            continue;
        try {
            all.add(chunk.name, chunk.data(source));
        } catch (const CodecError&) {
            all.lost.insert(fmt::format("its damaged {} chunk", chunk.name));
        }
    }
    if (!blocks.empty() && blocks.back().name == "IDAT") blocks.pop_back();
    if (xmp_holds_picture(all.found.xmp)) all.lost.insert(picture_in_xmp);
    unwritable.insert(unwritable.end(), all.lost.begin(), all.lost.end());
    return std::move(all.found);
}

std::vector<Annotations::Block> png_annotation_chunks(const FileSpec& spec) {
    const Metadata& metadata = spec.metadata;
    std::vector<Annotations::Block> chunks;
    if (!metadata.annotations.exif.empty()) chunks.push_back({"eXIf", updated_exif(spec)});
    if (!metadata.annotations.xmp.empty())
        chunks.push_back({"iTXt", std::string(png_xmp_keyword) + std::string(5, '\0') +
                                      updated_xmp(metadata.annotations.xmp, spec)});
    for (Annotations::Block chunk : metadata.annotations.blocks) {
        if (chunk.name == "pHYs" && metadata.resolution) continue;
        if (is_among(chunk.name, {"mDCV", "cLLI"}) && metadata.colour.empty()) continue;
        if (chunk.name == "bKGD") chunk.bytes = background_for(chunk.bytes, spec.info);
        if (is_text_chunk(chunk.name)) update_exif_text(chunk, spec.info.size);
        chunks.push_back(std::move(chunk));
    }
    return chunks;
}

}  // namespace pixvet
