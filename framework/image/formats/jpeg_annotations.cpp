#include "image/formats/jpeg_annotations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "image/formats/byte_cursor.hpp"
#include "image/formats/exif.hpp"
#include "image/formats/losses.hpp"
#include "image/formats/photoshop.hpp"
#include "image/formats/xmp.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t most_segment_bytes = 0xFFFF - 2;
constexpr std::string_view xmp_signature = "http://ns.adobe.com/xap/1.0/\0"sv;
constexpr std::string_view photoshop_signature = "Photoshop 3.0\0"sv;

// XMP Part 3, section 1.1.3.1. A part has the name of the whole, its length, and the part's offset.
constexpr std::string_view extension_signature = "http://ns.adobe.com/xmp/extension/\0"sv;
constexpr std::size_t extension_name_bytes = 32;
constexpr std::size_t extension_header_bytes = extension_signature.size() + extension_name_bytes + 8;

// The blocks that several segments make up. The first begins with its name.
constexpr const char* extension_block = "XMP extension";
constexpr const char* photoshop_block = "Photoshop";

std::string name_of_segment(int marker) {
    return marker == jpeg_comment ? "COM" : fmt::format("APP{}", marker - jpeg_app0);
}

bool is_application(const JpegSegment& segment, int number, std::string_view signature) {
    return segment.marker == jpeg_app0 + number && segment.body.starts_with(signature);
}

/// What the writer makes anew, thumbnails, and what tells of the file's other pictures.
bool is_left_to_the_writer(const JpegSegment& segment) {
    constexpr std::array<std::pair<int, std::string_view>, 6> kinds{{{0, "JFIF\0"sv},
                                                                     {0, "JFXX\0"sv},
                                                                     {2, "ICC_PROFILE\0"sv},
                                                                     {2, mpf_signature},
                                                                     {2, "urn:iso:std:iso:ts:21496"},
                                                                     {14, "Adobe"}}};
    return std::ranges::any_of(
        kinds, [&](const auto& kind) { return is_application(segment, kind.first, kind.second); });
}

/// Empty unless the parts make up the extension that the packet names.
std::string joined_extension(const std::vector<std::string_view>& parts, std::string_view xmp) {
    std::map<std::uint32_t, std::string_view> by_offset;
    const std::string_view name = parts[0].substr(extension_signature.size(), extension_name_bytes);
    std::size_t length = 0;
    for (const std::string_view part : parts) {
        ByteCursor at(part, extension_signature.size());
        if (at.take(extension_name_bytes) != name) return {};
        length = at.big_endian(4);
        const std::uint32_t offset = at.big_endian(4);
        by_offset[offset] = at.rest();
    }
    std::string whole(name);
    for (const auto& [offset, bytes] : by_offset) whole += bytes;
    return whole.size() == name.size() + length && xmp.find(name) != std::string_view::npos ? whole : "";
}

void add_extension(std::vector<JpegSegment>& segments, std::string_view name, const std::string& xmp) {
    constexpr std::size_t step = most_segment_bytes - extension_header_bytes;
    for (std::size_t at = 0; at < xmp.size(); at += step)
        segments.push_back({jpeg_app0 + 1, std::string(extension_signature).append(name) +
                                               big_endian_bytes(xmp.size(), 4) + big_endian_bytes(at, 4) +
                                               xmp.substr(at, step)});
}

/// A packet that is too long for a segment becomes the extension of an empty one.
void add_xmp(std::vector<JpegSegment>& segments, std::string xmp) {
    constexpr std::size_t room = most_segment_bytes - xmp_signature.size();
    const std::size_t trailer = xmp.rfind("<?xpacket end");
    if (xmp.size() > room && trailer != std::string::npos)
        xmp = std::string(trim(std::string_view(xmp).substr(0, trailer))) + xmp.substr(trailer);  // padding
    if (xmp.size() <= room) return segments.push_back({jpeg_app0 + 1, std::string(xmp_signature) + xmp});
    const std::string name = fmt::format("{:016X}{:016X}", std::hash<std::string>()(xmp), xmp.size());
    add_xmp(segments,
            fmt::format(R"(<x:xmpmeta xmlns:x="adobe:ns:meta/">)"
                        R"(<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">)"
                        R"(<rdf:Description rdf:about="" xmlns:xmpNote="http://ns.adobe.com/xmp/note/")"
                        R"( xmpNote:HasExtendedXMP="{}"/></rdf:RDF></x:xmpmeta>)",
                        name));
    add_extension(segments, name, xmp);
}

}  // namespace

Annotations jpeg_annotations(const std::vector<JpegSegment>& segments, std::vector<std::string>& unwritable) {
    Annotations found;
    std::vector<std::string_view> extension_parts;
    std::string resources;
    Losses lost;
    std::set<std::string> with_pictures;  // one may go on in the later segments of that name
    for (const JpegSegment& segment : segments) {
        const std::string_view body = segment.body;
        const std::string name = name_of_segment(segment.marker);
        if (is_left_to_the_writer(segment)) continue;
        if (is_application(segment, 1, exif_signature)) {
            keep_first(found.exif, bare_exif(body), "EXIF", lost);
        } else if (is_application(segment, 1, xmp_signature)) {
            keep_first(found.xmp, body.substr(xmp_signature.size()), "XMP", lost);
        } else if (is_application(segment, 1, extension_signature) && body.size() >= extension_header_bytes) {
            extension_parts.push_back(body);
        } else if (is_application(segment, 13, photoshop_signature)) {
            resources += body.substr(photoshop_signature.size());
        } else if (is_application(segment, 11, "JP")) {
            lost.insert("its content credentials or other JUMBF boxes");
        } else if (find_jpeg(body) != std::string_view::npos || is_application(segment, 1, "FLIR\0"sv)) {
            with_pictures.insert(name);
            if (!is_application(segment, 2, "FPXR\0"sv))  // FlashPix's preview
                lost.insert(fmt::format("the picture in its {} segments", name));
        } else {
            found.blocks.push_back({name, segment.body});
        }
    }
    std::erase_if(found.blocks, [&](const auto& block) { return with_pictures.contains(block.name); });
    if (!resources.empty()) found.blocks.push_back({photoshop_block, resources});
    const std::string extension = extension_parts.empty() ? "" : joined_extension(extension_parts, found.xmp);
    if (!extension.empty()) found.blocks.push_back({extension_block, extension});
    if (extension.empty() && !extension_parts.empty()) lost.insert("its damaged extension of XMP data");
    if (xmp_holds_picture(found.xmp) || xmp_holds_picture(extension)) lost.insert(picture_in_xmp);
    unwritable.insert(unwritable.end(), lost.begin(), lost.end());
    return found;
}

std::vector<JpegSegment> jpeg_segments_of(const FileSpec& spec) {
    const Annotations& annotations = spec.metadata.annotations;
    std::vector<JpegSegment> segments;
    if (const std::string exif = updated_exif(spec); !exif.empty()) {
        if (exif_signature.size() + exif.size() > most_segment_bytes)
            throw CodecError(fmt::format("it cannot hold {} bytes of EXIF data", exif.size()));
        segments.push_back({jpeg_app0 + 1, std::string(exif_signature) + exif});
    }
    const bool has_extension =
        std::ranges::count(annotations.blocks, extension_block, &Annotations::Block::name) > 0;
    if (!annotations.xmp.empty()) add_xmp(segments, updated_xmp(annotations.xmp, spec, has_extension));
    for (const auto& [name, bytes] : annotations.blocks) {
        if (name == extension_block) {
            add_extension(segments, bytes.substr(0, extension_name_bytes),
                          updated_xmp(bytes.substr(extension_name_bytes), spec));
        } else if (name == photoshop_block) {
            constexpr std::size_t step = most_segment_bytes - photoshop_signature.size();
            const std::string resources = without_photoshop_thumbnails(bytes);
            for (std::size_t at = 0; at < resources.size(); at += step)
                segments.push_back(
                    {jpeg_app0 + 13, std::string(photoshop_signature) + resources.substr(at, step)});
        } else {
            segments.push_back(
                {name == "COM" ? jpeg_comment : jpeg_app0 + parse_number<int>(name.substr(3)).value(),
                 bytes});
        }
    }
    return segments;
}

}  // namespace pixvet
