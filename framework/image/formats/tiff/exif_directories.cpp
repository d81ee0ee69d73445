#include "image/formats/tiff/exif_directories.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <utility>

#include "image/formats/byte_cursor.hpp"
#include "image/sink.hpp"
#include "support/any_of.hpp"

namespace pixvet {
namespace {

/// The first of the value's convergents that libtiff would have read as it.
std::pair<std::int64_t, std::int64_t> fraction_for(double value) {
    constexpr double most = std::numeric_limits<std::int32_t>::max();
    if (!(std::abs(value) <= most)) return {value > 0 && value < 2 * most ? std::llround(value) : -1, 1};
    const bool is_float = static_cast<float>(value) == value;
    std::pair<double, double> before{0, 1};
    std::pair<double, double> last{1, 0};
    for (double rest = std::abs(value);; rest = 1 / (rest - std::floor(rest))) {
        const std::pair next{std::floor(rest) * last.first + before.first,
                             std::floor(rest) * last.second + before.second};
        if (!(next.first <= most && next.second <= most)) break;
        before = std::exchange(last, next);
        const double near = last.first / last.second;
        if ((is_float ? static_cast<float>(near) : near) == std::abs(value)) break;
    }
    return {std::copysign(last.first, value), last.second};
}

/// Between the host's order and EXIF's.
void swap_for_exif(std::string& values, TIFFDataType type, ExifByteOrder order) {
    if (order == EXIF_BYTE_ORDER_MOTOROLA)
        reverse_each(std::as_writable_bytes(std::span(values)), TIFFDataWidth(type));
}

/// False if EXIF has no such type.
bool add_exif_entry(const Exif& exif, ExifIfd directory, TiffField field) {
    if (field.type > TIFF_DOUBLE || field.values.empty()) return false;
    const std::size_t count = field.count();
    if (is_any_of(field.type, TIFF_RATIONAL, TIFF_SRATIONAL)) {
        const std::vector<long double> numbers = field.numbers();
        field.values.clear();
        for (const long double number : numbers) {
            const auto [above, below] = fraction_for(number);
            field.values += little_endian_bytes(above, 4) + little_endian_bytes(below, 4);
        }
        swap_for_exif(field.values, TIFF_LONG, exif.order());
    } else {
        swap_for_exif(field.values, field.type, exif.order());
    }
    const std::unique_ptr<ExifEntry, decltype(&exif_entry_unref)> entry(exif_entry_new(), exif_entry_unref);
    if (entry) entry->data = static_cast<unsigned char*>(std::malloc(field.values.size()));
    if (!entry || entry->data == nullptr) throw std::bad_alloc();
    std::ranges::copy(field.values, entry->data);
    entry->size = field.values.size();
    entry->tag = static_cast<ExifTag>(field.tag);
    entry->format = static_cast<ExifFormat>(field.type);
    entry->components = count;
    exif_content_add_entry(exif.get()->ifd[directory], entry.get());
    return true;
}

std::vector<TiffField> fields_of_exif(const Exif& exif, ExifIfd directory) {
    std::vector<TiffField> fields;
    const ExifContent& content = *exif.get()->ifd[directory];
    for (const ExifEntry* entry : std::span(content.entries, content.count)) {
        TiffField field{entry->tag, static_cast<TIFFDataType>(entry->format),
                        std::string(exif.bytes(directory, entry->tag))};
        if (is_any_of(field.type, TIFF_RATIONAL, TIFF_SRATIONAL)) {
            swap_for_exif(field.values, TIFF_LONG, exif.order());
            std::vector<long double> numbers(field.count());
            ByteCursor at(field.values);
            const auto next = [&]() -> long double {
                const std::uint32_t word = at.little_endian(4);
                return field.type == TIFF_RATIONAL ? std::int64_t{word} : static_cast<std::int32_t>(word);
            };
            for (long double& number : numbers) {
                const long double above = next();
                if (const long double below = next(); below != 0) number = above / below;
            }
            field = TiffField::of_numbers(field.tag, field.type, numbers);
        } else {
            swap_for_exif(field.values, field.type, exif.order());
        }
        fields.push_back(std::move(field));
    }
    return fields;
}

/// These makers count a note's offsets from its own start.
bool can_move_maker_note(std::string_view note) {
    using namespace std::string_view_literals;
    return std::ranges::any_of(std::array{"Nikon\0\2"sv, "FUJIFILM"sv, "OLYMPUS\0"sv, "OM SYSTEM\0"sv,
                                          "Apple iOS\0"sv, "PENTAX \0"sv},
                               [&](std::string_view start) { return note.starts_with(start); });
}

}  // namespace

bool is_shared_with_exif(std::uint32_t tag) {
    constexpr std::uint32_t rating = 18246;
    constexpr std::uint32_t rating_percent = 18249;
    constexpr std::array<std::uint32_t, 11> tags = {TIFFTAG_DOCUMENTNAME, TIFFTAG_IMAGEDESCRIPTION,
                                                    TIFFTAG_MAKE,         TIFFTAG_MODEL,
                                                    TIFFTAG_SOFTWARE,     TIFFTAG_DATETIME,
                                                    TIFFTAG_ARTIST,       TIFFTAG_HOSTCOMPUTER,
                                                    TIFFTAG_COPYRIGHT,    rating,
                                                    rating_percent};
    return std::ranges::count(tags, tag) > 0 || (tag >= EXIF_TAG_XP_TITLE && tag <= EXIF_TAG_XP_SUBJECT);
}

std::string exif_of_tiff(const TiffFile& page, TiffFile& reader, const std::vector<TiffField>& shared,
                         std::vector<std::string>& unwritable) {
    const Exif exif;
    exif_data_set_byte_order(
        exif.get(), TIFFIsBigEndian(page.get()) != 0 ? EXIF_BYTE_ORDER_MOTOROLA : EXIF_BYTE_ORDER_INTEL);
    constexpr std::size_t most_bytes = 65000;  // libexif reads back only as much as a JPEG segment holds
    std::size_t bytes = 0;
    bool is_whole = true;
    const auto add = [&](ExifIfd directory, const TiffField& field) {
        const bool is_added =
            bytes + field.values.size() < most_bytes && add_exif_entry(exif, directory, field);
        if (is_added) bytes += 13 + field.values.size();
        is_whole = is_whole && is_added;
    };
    std::uint64_t interoperability = 0;
    const auto follow = [&](ExifIfd directory, std::uint64_t offset) {
        if (offset == 0) return;
        const bool is_read = reader.go_to_exif(offset, directory == EXIF_IFD_GPS);
        is_whole = is_whole && is_read && !reader.has_skipped_fields();
        if (!is_read) return;
        for (const TiffField& field : descriptive_fields(reader))
            if (field.tag == TIFFTAG_INTEROPERABILITYIFD && field.count() == 1)
                interoperability = TiffField::of_numbers(0, TIFF_LONG8, field.numbers()).numbers()[0];
            else
                add(directory, field);
    };
    for (const TiffField& field : shared) add(EXIF_IFD_0, field);
    follow(EXIF_IFD_GPS, page.field<std::uint64_t>(TIFFTAG_GPSIFD));
    follow(EXIF_IFD_EXIF, page.field<std::uint64_t>(TIFFTAG_EXIFIFD));
    follow(EXIF_IFD_INTEROPERABILITY, interoperability);
    if (!is_whole) unwritable.emplace_back("some of its EXIF data");
    if (const std::string_view note = exif.bytes(EXIF_IFD_EXIF, EXIF_TAG_MAKER_NOTE);
        !note.empty() && !can_move_maker_note(note))
        unwritable.emplace_back("the offsets in its maker note");
    if (bytes == 0) return {};

    unsigned char* saved = nullptr;
    unsigned length = 0;
    exif_data_save_data(exif.get(), &saved, &length);
    const std::unique_ptr<void, void (*)(void*)> owner(saved, std::free);
    if (saved == nullptr) throw std::bad_alloc();
    return std::string(bare_exif({reinterpret_cast<const char*>(saved), length}));
}

bool exif_needs_big_endian(std::string_view exif) {
    if (!bare_exif(exif).starts_with("MM")) return false;
    const Exif fields(exif);
    return !fields.bytes(EXIF_IFD_EXIF, EXIF_TAG_MAKER_NOTE).empty() ||
           fields.bytes(EXIF_IFD_EXIF, EXIF_TAG_USER_COMMENT).starts_with("UNICODE");
}

void place_maker_note(Sink& sink, std::string_view exif) {
    if (exif.empty()) return;
    const Exif fields(exif);
    const std::string_view note = fields.bytes(EXIF_IFD_EXIF, EXIF_TAG_MAKER_NOTE);
    const std::size_t offset = exif.find(note);
    if (note.empty() || can_move_maker_note(note) || offset < sink.size()) return;
    sink.seek(sink.size());
    sink.write(std::string(offset - sink.size(), '\0').append(note));
}

void write_exif_directories(TiffFile& file, std::string_view exif) {
    if (exif.empty()) return;
    const Exif data(exif);
    /// Adds the field that leads to it, if it has any fields, to `above`.
    const auto write = [&](const std::vector<TiffField>& fields, std::uint32_t tag,
                           std::vector<TiffField>& above) {
        if (fields.empty()) return;
        std::uint64_t offset = 0;
        TIFFFreeDirectory(file.get());
        (tag == TIFFTAG_GPSIFD ? TIFFCreateGPSDirectory : TIFFCreateEXIFDirectory)(file.get());
        for (const TiffField& field : fields) set_tiff_field(file, field);
        file.run([&] { return TIFFWriteCustomDirectory(file.get(), &offset) == 1; });
        TIFFFreeDirectory(file.get());
        TIFFCreateDirectory(file.get());
        above.push_back(TiffField::of_numbers(tag, TIFF_IFD8, {static_cast<long double>(offset)}));
    };
    std::vector<TiffField> own = fields_of_exif(data, EXIF_IFD_0);
    std::erase_if(own, [](const TiffField& field) { return !is_shared_with_exif(field.tag); });
    std::vector<TiffField> camera = fields_of_exif(data, EXIF_IFD_EXIF);
    write(fields_of_exif(data, EXIF_IFD_INTEROPERABILITY), TIFFTAG_INTEROPERABILITYIFD, camera);
    write(camera, TIFFTAG_EXIFIFD, own);
    write(fields_of_exif(data, EXIF_IFD_GPS), TIFFTAG_GPSIFD, own);
    for (const TiffField& field : own) set_tiff_field(file, field);
}

}  // namespace pixvet
