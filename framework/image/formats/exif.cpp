#include "image/formats/exif.hpp"

#include <array>
#include <cmath>

#include "image/formats/byte_cursor.hpp"

namespace pixvet {
namespace {

// TIFF 6.0, whose first directory EXIF borrows.
constexpr std::uint32_t orientation_tag = 274;
constexpr std::uint32_t x_resolution_tag = 282;
constexpr std::uint32_t y_resolution_tag = 283;
constexpr std::uint32_t unit_tag = 296;
constexpr std::uint32_t short_type = 3;
constexpr std::uint32_t long_type = 4;
constexpr std::uint32_t rational_type = 5;
constexpr std::uint32_t inch_unit = 2;
constexpr std::uint32_t centimetre_unit = 3;

struct ExifFields {
    std::uint32_t orientation = 1;
    std::array<double, 2> resolution{};
    std::uint32_t unit = inch_unit;
};

void read_fields(std::string_view exif, ExifFields& fields) {
    ByteCursor at(exif);
    const bool big_endian = at.take(4).starts_with("MM");
    const auto number = [&](ByteCursor& from, int bytes) {
        return big_endian ? from.big_endian(bytes) : from.little_endian(bytes);
    };
    at = ByteCursor(exif, number(at, 4));
    for (std::uint32_t entries = number(at, 2); entries > 0; --entries) {
        const std::uint32_t tag = number(at, 2);
        const std::uint32_t type = number(at, 2);
        at.take(4);  // the count of values
        ByteCursor field = at;
        const std::uint32_t value = number(field, type == long_type || type == rational_type ? 4 : 2);
        if (tag == orientation_tag) fields.orientation = value;
        if (tag == unit_tag) fields.unit = value;
        if ((tag == x_resolution_tag || tag == y_resolution_tag) && type == rational_type &&
            value + std::size_t{8} <= exif.size()) {
            ByteCursor ratio(exif, value);
            const double pixels = number(ratio, 4);
            if (const std::uint32_t units = number(ratio, 4))
                fields.resolution[tag - x_resolution_tag] = pixels / units;
        }
        at.take(4);
    }
}

}  // namespace

void apply_exif(std::string_view exif, StoredHeader& header) {
    if (exif.starts_with(exif_signature)) exif.remove_prefix(exif_signature.size());
    ExifFields fields;
    try {
        read_fields(exif, fields);
    } catch (const CodecError&) {  // NOLINT(bugprone-empty-catch): the fields before the damage stand
    }
    if (header.orientation == Orientation::upright) header.orientation = orientation_from(fields.orientation);
    if (!header.metadata.resolution && (fields.unit == inch_unit || fields.unit == centimetre_unit))
        header.metadata.resolution = resolution_from(fields.resolution[0], fields.resolution[1],
                                                     fields.unit == inch_unit ? 1 : 1 / 2.54);
}

std::string exif_of(const Resolution& resolution) {
    const auto entry = [](std::uint32_t tag, std::uint32_t type, std::uint32_t value) {
        return little_endian_bytes(tag, 2) + little_endian_bytes(type, 2) + little_endian_bytes(1, 4) +
               little_endian_bytes(value, 4);
    };
    const auto ratio = [](double value) {
        const std::uint32_t units = value < 1e6 ? 1000 : 1;
        return little_endian_bytes(std::lround(value * units), 4) + little_endian_bytes(units, 4);
    };
    constexpr std::uint32_t directory = 8;
    constexpr std::uint32_t ratios = directory + 2 + 3 * 12 + 4;
    return "II" + little_endian_bytes(42, 2) + little_endian_bytes(directory, 4) + little_endian_bytes(3, 2) +
           entry(x_resolution_tag, rational_type, ratios) +
           entry(y_resolution_tag, rational_type, ratios + 8) + entry(unit_tag, short_type, inch_unit) +
           little_endian_bytes(0, 4) + ratio(resolution.x) + ratio(resolution.y);
}

}  // namespace pixvet
