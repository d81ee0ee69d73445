// libexif would lay the data out anew, which breaks the offsets in maker notes. So values are overwritten
// where they lie.

#include <algorithm>
#include <cmath>
#include <map>

#include "image/formats/byte_cursor.hpp"
#include "image/formats/exif.hpp"
#include "image/formats/jpeg_segments.hpp"
#include "image/source.hpp"

namespace pixvet {
namespace {

/// One directory: a count, the entries, and the offset of the next. Bytes past the end read as 0.
class ExifEntries {
public:
    /// The first.
    explicit ExifEntries(std::string& exif) : exif_(exif), start_(number(4, 4)) {}

    ExifEntries below(unsigned tag) const {
        ExifEntries other = *this;
        const std::size_t entry = find(tag);
        other.start_ = entry == 0 ? 0 : number(entry + 8, 4);
        return other;
    }

    /// Changes a field that is there to one whole number.
    void set(unsigned tag, std::uint32_t value) {
        const std::size_t entry = find(tag);
        const bool is_short = number(entry + 2, 2) == EXIF_FORMAT_SHORT && value <= 0xFFFF;
        if (entry != 0) put(entry, entry_of(tag, is_short ? EXIF_FORMAT_SHORT : EXIF_FORMAT_LONG, value));
    }

    void set_text(unsigned tag, const char (&text)[4]) {
        if (const std::size_t entry = find(tag))
            put(entry + 2, bytes_of(EXIF_FORMAT_ASCII, 2) + bytes_of(4, 4) + std::string(text, 4));
    }

    void swap_values(unsigned tag, unsigned other_tag) {
        const std::size_t one = find(tag);
        const std::size_t other = find(other_tag);
        if (one != 0 && other != 0)
            std::swap_ranges(&exif_[one + 2], &exif_[one + entry_bytes], &exif_[other + 2]);
    }

    void remove(unsigned tag) {
        const std::size_t entry = find(tag);
        if (entry == 0) return;
        put(entry, exif_.substr(entry + entry_bytes, place(count()) + 4 - entry - entry_bytes));
        put(start_, bytes_of(count() - 1, 2));
    }

    void make_last() {
        if (count() > 0) put(place(count()), bytes_of(0, 4));
    }

    /// There is no room for more entries, so the first directory moves to the end.
    void add_resolution(const Resolution& resolution) {
        std::map<unsigned, std::string> entries;
        for (std::size_t i = 0; i < count(); ++i)
            entries[number(place(i), 2)] = exif_.substr(place(i), entry_bytes);
        exif_.append(exif_.size() % 2, '\0');
        for (const auto& [tag, value] :
             {std::pair{EXIF_TAG_X_RESOLUTION, resolution.x}, {EXIF_TAG_Y_RESOLUTION, resolution.y}}) {
            const std::uint32_t units = value < 1e6 ? 1000 : 1;
            entries[tag] = entry_of(tag, EXIF_FORMAT_RATIONAL, exif_.size());
            exif_ += bytes_of(std::lround(value * units), 4) + bytes_of(units, 4);
        }
        constexpr int inch = 2;
        entries[EXIF_TAG_RESOLUTION_UNIT] = entry_of(EXIF_TAG_RESOLUTION_UNIT, EXIF_FORMAT_SHORT, inch);
        start_ = exif_.size();
        put(4, bytes_of(start_, 4));
        exif_ += bytes_of(entries.size(), 2);
        for (const auto& [tag, entry] : entries) exif_ += entry;
        exif_ += bytes_of(0, 4);
    }

private:
    static constexpr std::size_t entry_bytes = 12;

    std::size_t place(std::size_t index) const { return start_ + 2 + index * entry_bytes; }

    std::size_t count() const {
        if (start_ < 8 || place(0) > exif_.size()) return 0;
        return std::min<std::size_t>(number(start_, 2), (exif_.size() - place(0)) / entry_bytes);
    }

    /// 0 if it is absent.
    std::size_t find(unsigned tag) const {
        for (std::size_t i = 0; i < count(); ++i)
            if (number(place(i), 2) == tag) return place(i);
        return 0;
    }

    std::uint32_t number(std::size_t offset, int size) const {
        if (offset + size > exif_.size()) return 0;
        ByteCursor at(exif_, offset);
        return exif_.starts_with("MM") ? at.big_endian(size) : at.little_endian(size);
    }

    std::string bytes_of(std::uint32_t value, int size) const {
        return exif_.starts_with("MM") ? big_endian_bytes(value, size) : little_endian_bytes(value, size);
    }

    std::string entry_of(unsigned tag, ExifFormat format, std::uint32_t value) const {
        return bytes_of(tag, 2) + bytes_of(format, 2) + bytes_of(1, 4) +
               (format == EXIF_FORMAT_SHORT ? bytes_of(value, 2) + bytes_of(0, 2) : bytes_of(value, 4));
    }

    void put(std::size_t offset, std::string_view bytes) {
        if (offset + bytes.size() <= exif_.size()) bytes.copy(&exif_[offset], bytes.size());
    }

    std::string& exif_;
    std::size_t start_;
};

/// The thumbnail, and the previews that some maker notes hold.
void erase_exif_pictures(std::string& exif, const Exif& fields) {
    const auto erase = [&](std::size_t start, std::size_t length) {
        if (start < exif.size()) std::fill_n(&exif[start], std::min(length, exif.size() - start), '\0');
    };
    if (const ExifData& data = *fields.get(); data.data != nullptr) {
        const std::size_t start = exif.rfind(std::string_view(reinterpret_cast<char*>(data.data), data.size));
        if (start + data.size == exif.size()) exif.resize(start);
        erase(start, data.size);
    }
    for (std::size_t i = 0; const auto start = fields.number(EXIF_IFD_1, EXIF_TAG_STRIP_OFFSETS, i); ++i)
        erase(*start, fields.number(EXIF_IFD_1, EXIF_TAG_STRIP_BYTE_COUNTS, i).value_or(0));
    ByteSource source(exif);
    for (std::size_t start = 0; (start = find_jpeg(exif, start)) != std::string::npos;) {
        const JpegOutline picture = outline_jpeg(source, start, true);
        if (picture.has_scan) erase(start, picture.end - start);
        start = std::max<std::size_t>(start + 1, picture.end);
    }
}

void update_exif_colour(ExifEntries& first, const Exif& fields, const ColourSpace& colour) {
    constexpr std::uint32_t srgb = 1;
    constexpr std::uint32_t uncalibrated = 0xFFFF;
    const bool was_adobe = fields.says_adobe_rgb();
    if (was_adobe ? is_same_space(colour, adobe_rgb())
                  : fields.number(EXIF_IFD_EXIF, EXIF_TAG_COLOR_SPACE) != srgb)
        return;
    const bool is_srgb = is_same_space(colour, {});
    ExifEntries camera = first.below(EXIF_TAG_EXIF_IFD_POINTER);
    camera.set(EXIF_TAG_COLOR_SPACE, is_srgb ? srgb : uncalibrated);
    if (!was_adobe) return;
    ExifEntries rules = camera.below(EXIF_TAG_INTEROPERABILITY_IFD_POINTER);
    if (is_srgb)
        rules.set_text(EXIF_TAG_INTEROPERABILITY_INDEX, "R98");
    else
        rules.remove(EXIF_TAG_INTEROPERABILITY_INDEX);
    camera.remove(EXIF_TAG_GAMMA);
    first.remove(EXIF_TAG_WHITE_POINT);
    first.remove(EXIF_TAG_PRIMARY_CHROMATICITIES);
}

}  // namespace

std::string updated_exif(const FileSpec& spec) {
    std::string exif(bare_exif(spec.metadata.annotations.exif));
    if (exif.empty()) return exif;
    const Exif fields(exif);
    erase_exif_pictures(exif, fields);
    ExifEntries first(exif);
    ExifEntries camera = first.below(EXIF_TAG_EXIF_IFD_POINTER);
    first.make_last();  // the next is the thumbnail's
    first.set(EXIF_TAG_ORIENTATION, 1);
    first.set(EXIF_TAG_IMAGE_WIDTH, spec.info.size.width);
    first.set(EXIF_TAG_IMAGE_LENGTH, spec.info.size.height);
    camera.set(EXIF_TAG_PIXEL_X_DIMENSION, spec.info.size.width);
    camera.set(EXIF_TAG_PIXEL_Y_DIMENSION, spec.info.size.height);
    if (swaps_sides(fields.orientation())) first.swap_values(EXIF_TAG_X_RESOLUTION, EXIF_TAG_Y_RESOLUTION);
    update_exif_colour(first, fields, spec.metadata.colour);
    return exif;
}

std::string with_resolution(std::string exif, const Resolution& resolution) {
    if (Exif(exif).resolution() == resolution) return exif;
    if (exif.empty()) exif.assign("II*\0\0\0\0\0", 8);
    ExifEntries(exif).add_resolution(resolution);
    return exif;
}

}  // namespace pixvet
