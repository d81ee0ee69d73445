#include "image/formats/jpeg_segments.hpp"

#include <algorithm>
#include <array>

#include "image/formats/byte_cursor.hpp"
#include "image/formats/exif.hpp"
#include "image/source.hpp"

namespace pixvet {
namespace {

// ITU-T T.81, table B.1.
constexpr int jpeg_start = 0xD8;
constexpr int jpeg_end = 0xD9;
constexpr int jpeg_scan = 0xDA;

bool starts_jpeg_frame(int marker) {
    return marker >> 4 == 0xC && marker != 0xC4 && marker != 0xC8 && marker != 0xCC;
}

/// Passes over coded data, with their restart markers, and over stray bytes. Gives the end at the file's.
int next_jpeg_marker(SourceCursor& file) {
    for (bool is_marked = false; !file.peek().empty();) {
        const std::string_view bytes = file.peek();
        if (!is_marked) {
            const std::size_t found = bytes.find('\xFF');
            is_marked = found != std::string_view::npos;
            file.skip(is_marked ? found + 1 : bytes.size());
            continue;
        }
        const int marker = static_cast<unsigned char>(bytes[0]);
        file.skip(1);
        is_marked = marker == 0xFF;
        if (!is_marked && marker > 1 && (marker < 0xD0 || marker >= jpeg_start)) return marker;
    }
    return jpeg_end;
}

/// Gain maps and depth maps have the type "undefined", and so have the later pages that some programs write.
Role role_in_mpf(std::uint32_t type, const JpegOutline& first, const JpegOutline& picture) {
    if (type >> 16 == 1) return Role::preview;
    if (type >> 16 == 2 || type >> 16 == 3) return Role::page;
    const auto names_a_map = [](const JpegSegment& segment) {
        return std::ranges::any_of(
            std::array{"hdr-gain-map", "iso:ts:21496", "pixeldatainfo", "depthmap"},
            [&](const char* word) { return segment.body.find(word) != std::string::npos; });
    };
    const bool is_alike = picture.frame == first.frame && std::ranges::none_of(picture.segments, names_a_map);
    return type == 0 && is_alike ? Role::page : Role::attachment;
}

bool is_jpeg_padding(ByteSource& source, std::uint64_t start, std::uint64_t end) {
    for (SourceCursor file(source, start); file.offset() < end && !file.peek().empty();) {
        const std::string_view bytes = file.peek().substr(0, end - file.offset());
        if (bytes.find_first_not_of(std::string_view("\0\xFF", 2)) != std::string_view::npos) return false;
        file.skip(bytes.size());
    }
    return true;
}

}  // namespace

JpegOutline outline_jpeg(ByteSource& source, std::uint64_t start, bool is_whole) {
    JpegOutline outline;
    SourceCursor file(source, start + 2);
    const auto read = [&](std::string& bytes) { return file.read(std::as_writable_bytes(std::span(bytes))); };
    int marker = 0;
    while (is_whole || !outline.has_scan) {
        marker = next_jpeg_marker(file);
        if (marker == jpeg_end || marker == jpeg_start) break;
        std::string body(2, '\0');
        if (!read(body)) break;
        body.resize(std::max(ByteCursor(body).big_endian(2), 2U) - 2);
        const std::uint64_t offset = file.offset();
        if (!read(body)) break;
        if (starts_jpeg_frame(marker)) outline.frame = body.substr(0, 6);
        if (marker == jpeg_scan && !outline.frame.empty()) outline.has_scan = true;
        if (marker >> 4 == jpeg_app0 >> 4 || marker == jpeg_comment)
            outline.segments.push_back({marker, std::move(body), offset});
    }
    outline.end = file.offset() - (marker == jpeg_start ? 2 : 0);
    return outline;
}

std::size_t find_jpeg(std::string_view bytes, std::size_t from) {
    constexpr std::string_view usual_markers = "\xC0\xC4\xDB\xDD\xE0\xE1\xE2\xED\xEE\xFE";
    for (; (from = bytes.find("\xFF\xD8\xFF", from)) != std::string_view::npos; ++from)
        if (from + 3 < bytes.size() && usual_markers.find(bytes[from + 3]) != std::string_view::npos) break;
    return from;
}

std::vector<JpegPicture> indexed_jpeg_pictures(ByteSource& source) {
    std::vector<JpegPicture> pictures(1);
    const JpegOutline first = outline_jpeg(source, 0, false);
    const auto segment = std::ranges::find_if(first.segments, [](const JpegSegment& one) {
        return one.marker == jpeg_app0 + 2 && one.body.starts_with(mpf_signature);
    });
    if (segment == first.segments.end()) return pictures;

    // The index is laid out as EXIF data are. An entry is a type, a length, an offset and two references.
    constexpr unsigned entries_tag = 0xB002;
    constexpr std::size_t entry_bytes = 16;
    const Exif index(std::string_view(segment->body).substr(mpf_signature.size()));
    const std::string_view entries = index.bytes(EXIF_IFD_0, entries_tag);
    // A picture that is taken out of such a file has no entries. With more after it, they are damaged.
    if (entries.size() < entry_bytes && has_jpeg_trailer(source, pictures))
        return {{}, {source.size(), Role::attachment}};
    if (entries.size() < entry_bytes) return pictures;
    const auto word = [&](std::size_t at) {
        return exif_get_long(reinterpret_cast<const unsigned char*>(&entries[at]), index.order());
    };
    bool is_any_there = false;
    for (std::size_t at = entry_bytes; at + entry_bytes <= entries.size(); at += entry_bytes) {
        if (word(at + 4) == 0 && word(at + 8) == 0) continue;  // an unused entry
        const std::uint64_t start = segment->offset + mpf_signature.size() + word(at + 8);
        const bool is_there = source.part(start, 2) == "\xFF\xD8";
        const JpegOutline picture = is_there ? outline_jpeg(source, start, false) : JpegOutline{};
        pictures.push_back({start, role_in_mpf(word(at) & 0xFFFFFF, first, picture)});
        is_any_there = is_any_there || is_there;
    }
    if (is_any_there) return pictures;
    // Editors copy the index to a file of one picture. That is then not the one that the index measured.
    const std::uint64_t end = outline_jpeg(source, 0, true).end;
    if (end != word(4) && is_jpeg_padding(source, end, source.size())) pictures.resize(1);
    return pictures;
}

std::vector<JpegPicture> joined_jpeg_pictures(ByteSource& source) {
    std::vector<JpegPicture> pictures(1);
    for (;;) {
        const std::uint64_t end = outline_jpeg(source, pictures.back().start, true).end;
        constexpr std::size_t most_padding = 512;
        const std::string next = source.part(end, most_padding);
        const std::size_t start = next.find_first_not_of('\0');
        if (start == std::string::npos || find_jpeg(next, 0) != start) return pictures;
        pictures.push_back({end + start, Role::page});
        require_few_pictures(pictures.size());
    }
}

bool has_jpeg_trailer(ByteSource& source, std::vector<JpegPicture> pictures) {
    std::ranges::sort(pictures, {}, &JpegPicture::start);
    std::uint64_t end = 0;
    for (const JpegPicture& picture : pictures) {
        if (picture.start < end) continue;
        if (!is_jpeg_padding(source, end, picture.start)) return true;
        end = outline_jpeg(source, picture.start, true).end;
    }
    return !is_jpeg_padding(source, end, source.size());
}

}  // namespace pixvet
