#include "image/formats/png_chunks.hpp"

#include <zlib.h>

#include "image/formats/byte_cursor.hpp"
#include "image/formats/exif.hpp"
#include "image/source.hpp"

namespace pixvet {
namespace {

constexpr std::size_t png_signature_bytes = 8;
constexpr char metre_unit = 1;

const Bytef* zlib_bytes(std::string_view bytes) {
    return reinterpret_cast<const Bytef*>(bytes.data());
}

/// From a name, a zero, a method and a zlib stream. If it is not that, something that is no profile.
std::string unpacked_profile(std::string_view chunk) {
    const std::size_t name_end = chunk.find('\0');
    if (name_end == std::string_view::npos || name_end + 2 > chunk.size()) return "?";
    chunk.remove_prefix(name_end + 2);
    const auto room = untouched_bytes(max_profile_bytes);
    uLongf length = max_profile_bytes;
    if (uncompress(reinterpret_cast<Bytef*>(room.get()), &length, zlib_bytes(chunk), chunk.size()) != Z_OK)
        return "?";
    return {reinterpret_cast<const char*>(room.get()), length};
}

void apply_chunk(std::string_view name, std::string_view data, StoredHeader& header) {
    ByteCursor at(data);
    if (name == "iCCP") header.metadata.colour.icc_profile = unpacked_profile(data);
    if (name == "eXIf") apply_exif(data, header);
    if (name == "pHYs" && data.size() == 9 && data[8] == metre_unit) {
        const std::uint32_t x = at.big_endian(4);
        header.metadata.resolution = resolution_from_metres(x, at.big_endian(4));
    }
    if (name == "acTL" && data.size() == 8) {
        const std::uint32_t frames = at.big_endian(4);
        if (frames > 1) header.notes.emplace_back("only its first frame is read");
    }
}

}  // namespace

bool read_png_chunks(ByteSource& source, StoredHeader& header) {
    std::vector<std::string> wanted = {"iCCP", "eXIf", "pHYs", "acTL"};
    for (std::uint64_t offset = png_signature_bytes;;) {
        const std::string start = source.part(offset, 8);
        if (start.size() < 8) return false;
        const std::size_t length = ByteCursor(start).big_endian(4);
        const std::string name = start.substr(4);
        if (!source.has(offset, 12 + length)) return false;
        const auto is_letter = [](char c) { return (c | ' ') >= 'a' && (c | ' ') <= 'z'; };
        if (name == "IEND" &&
            source.part(offset + 12, png_signature_bytes) == source.part(0, png_signature_bytes))
            header.notes.emplace_back("only the first of its images is read");
        if (name == "IEND" || !std::ranges::all_of(name, is_letter)) return true;  // libpng judges the second
        if (length <= 2 * max_profile_bytes && std::erase(wanted, name) > 0) {
            const std::string rest = source.part(offset + 4, length + 8);
            ByteCursor at(rest);
            const std::string_view summed = at.take(length + 4);
            if (at.big_endian(4) != crc32(0, zlib_bytes(summed), summed.size()))
                throw CodecError(name + ": CRC error");
            apply_chunk(name, summed.substr(4), header);
        }
        offset += 12 + length;
    }
}

std::vector<std::pair<std::string, std::string>> png_chunks_of(const Metadata& metadata) {
    std::vector<std::pair<std::string, std::string>> chunks;
    if (const std::string& profile = metadata.colour.icc_profile; !profile.empty()) {
        uLongf length = compressBound(profile.size());
        std::string packed(length, '\0');
        if (compress(reinterpret_cast<Bytef*>(packed.data()), &length, zlib_bytes(profile), profile.size()) !=
            Z_OK)
            throw std::bad_alloc();
        chunks.emplace_back("iCCP", std::string("ICC profile\0\0", 13) + packed.substr(0, length));
    }
    if (metadata.resolution)
        chunks.emplace_back("pHYs", big_endian_bytes(pixels_a_metre(metadata.resolution->x), 4) +
                                        big_endian_bytes(pixels_a_metre(metadata.resolution->y), 4) +
                                        metre_unit);
    return chunks;
}

}  // namespace pixvet
