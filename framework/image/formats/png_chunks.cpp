#include "image/formats/png_chunks.hpp"

#include <zlib.h>

#include <cmath>

#include "image/formats/byte_cursor.hpp"
#include "image/formats/exif.hpp"
#include "image/source.hpp"

namespace pixvet {
namespace {

constexpr char metre_unit = 1;
constexpr double png_fixed_point = 100'000;

const Bytef* zlib_bytes(std::string_view bytes) {
    return reinterpret_cast<const Bytef*>(bytes.data());
}

std::uint32_t png_checksum(std::string_view name, std::string_view data) {
    const uLong of_name = crc32(0, zlib_bytes(name), name.size());
    return data.empty() ? of_name : crc32_z(of_name, zlib_bytes(data), data.size());
}

/// From a name, a zero, a method and a zlib stream. If it is not that, something that is no profile.
std::string unpacked_profile(std::string_view chunk) {
    const std::size_t name_end = chunk.find('\0');
    if (name_end == std::string_view::npos || name_end + 2 > chunk.size()) return "?";
    return png_inflated(chunk.substr(name_end + 2), max_profile_bytes).value_or("?");
}

std::string packed_profile(const std::string& profile) {
    uLongf length = compressBound(profile.size());
    std::string packed(length, '\0');
    if (compress(reinterpret_cast<Bytef*>(packed.data()), &length, zlib_bytes(profile), profile.size()) !=
        Z_OK)
        throw std::bad_alloc();
    return std::string("ICC profile\0\0", 13) + packed.substr(0, length);
}

/// As viewers do, it passes over a chunk of the wrong length or in the wrong place.
void read_png_colour(ByteSource& source, const PngOutline& outline, ColourSpace& colour) {
    const auto with = [&](const char* name, std::size_t length, auto use) {
        const PngChunk* chunk = outline.find(name);
        if (chunk != nullptr && chunk->length == length) use(ByteCursor(chunk->data(source)));
    };
    with("cICP", 4, [&](ByteCursor at) {
        for (std::uint8_t& code : colour.cicp.emplace()) code = at.byte();
    });
    with("sRGB", 1, [&](ByteCursor at) { colour.srgb_intent = at.byte(); });
    with("gAMA", 4, [&](ByteCursor at) {
        if (const std::uint32_t gamma = at.big_endian(4)) colour.gamma = gamma / png_fixed_point;
    });
    with("cHRM", 32, [&](ByteCursor at) {
        for (double& value : colour.chromaticities.emplace())
            value = static_cast<std::int32_t>(at.big_endian(4)) / png_fixed_point;
    });
}

}  // namespace

std::string PngChunk::data(ByteSource& source) const {
    std::string bytes = source.part(offset, length + 4);
    const std::uint32_t checksum = ByteCursor(bytes, length).big_endian(4);
    bytes.resize(length);
    if (checksum != png_checksum(name, bytes)) throw CodecError(name + ": CRC error");
    return bytes;
}

PngOutline::PngOutline(ByteSource& source, std::uint64_t start) {
    for (std::uint64_t offset = start + png_signature.size(); !end;) {
        const std::string head = source.part(offset, 8);
        if (head.size() < 8) return;
        const PngChunk chunk{head.substr(4), offset + 8, ByteCursor(head).big_endian(4)};
        if (!source.has(chunk.offset, chunk.length + 4)) return;
        offset = chunk.offset + chunk.length + 4;
        const auto is_letter = [](char c) { return (c | ' ') >= 'a' && (c | ' ') <= 'z'; };
        if (chunk.name == "IEND" || !std::ranges::all_of(chunk.name, is_letter))  // libpng judges the second
            end = offset;
        else
            chunks.push_back(chunk);
    }
}

const PngChunk* PngOutline::find(std::string_view name) const {
    const auto found = std::ranges::find_if(
        chunks, [&](const PngChunk& chunk) { return chunk.name == name || chunk.name == "IDAT"; });
    return found != chunks.end() && found->name == name ? &*found : nullptr;
}

void apply_png_chunks(ByteSource& source, const PngOutline& outline, StoredHeader& header) {
    const auto anywhere = [&](const char* name) -> std::optional<std::string> {
        const auto chunk = std::ranges::find(outline.chunks, name, &PngChunk::name);
        if (chunk == outline.chunks.end() || chunk->length > 2 * max_profile_bytes) return std::nullopt;
        return chunk->data(source);
    };
    Metadata& metadata = header.metadata;
    read_png_colour(source, outline, metadata.colour);
    if (const auto data = anywhere("iCCP")) metadata.colour.icc_profile = unpacked_profile(*data);
    if (const auto data = anywhere("pHYs"); data && data->size() == 9 && data->back() == metre_unit) {
        ByteCursor at(*data);
        const std::uint32_t x = at.big_endian(4);
        metadata.resolution = resolution_from_metres(x, at.big_endian(4));
    }
    if (const auto data = anywhere("eXIf")) apply_exif(*data, header);
}

std::vector<Annotations::Block> png_chunks_of(const Metadata& metadata) {
    const auto fixed = [](double value) {
        return big_endian_bytes(std::llround(value * png_fixed_point), 4);
    };
    const ColourSpace& colour = metadata.colour;
    std::vector<Annotations::Block> chunks;
    if (colour.cicp) chunks.push_back({"cICP", {colour.cicp->begin(), colour.cicp->end()}});
    if (!colour.icc_profile.empty())
        chunks.push_back({"iCCP", packed_profile(colour.icc_profile)});
    else if (colour.srgb_intent)
        chunks.push_back({"sRGB", big_endian_bytes(*colour.srgb_intent, 1)});
    if (colour.gamma) chunks.push_back({"gAMA", fixed(*colour.gamma)});
    if (colour.chromaticities) {
        chunks.push_back({"cHRM"});
        for (const double value : *colour.chromaticities) chunks.back().bytes += fixed(value);
    }
    if (metadata.resolution)
        chunks.push_back({"pHYs", big_endian_bytes(pixels_a_metre(metadata.resolution->x), 4) +
                                      big_endian_bytes(pixels_a_metre(metadata.resolution->y), 4) +
                                      metre_unit});
    return chunks;
}

std::string png_chunk_bytes(std::string_view name, std::string_view data) {
    return big_endian_bytes(data.size(), 4).append(name).append(data) +
           big_endian_bytes(png_checksum(name, data), 4);
}

std::optional<std::string> png_inflated(std::string_view packed, std::size_t most) {
    const auto room = untouched_bytes(most);
    uLongf length = most;
    if (uncompress(reinterpret_cast<Bytef*>(room.get()), &length, zlib_bytes(packed), packed.size()) != Z_OK)
        return std::nullopt;
    return std::string(reinterpret_cast<const char*>(room.get()), length);
}

}  // namespace pixvet
