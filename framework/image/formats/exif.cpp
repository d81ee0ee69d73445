#include "image/formats/exif.hpp"

#include <new>

namespace pixvet {

Exif::Exif(std::string_view bytes) : data_(exif_data_new(), exif_data_unref) {
    if (!data_) throw std::bad_alloc();
    exif_data_unset_option(get(), EXIF_DATA_OPTION_IGNORE_UNKNOWN_TAGS);
    exif_data_unset_option(get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
    const std::string segment = std::string(exif_signature).append(bare_exif(bytes));
    exif_data_load_data(get(), reinterpret_cast<const unsigned char*>(segment.data()), segment.size());
}

std::string_view Exif::bytes(ExifIfd directory, unsigned tag) const {
    const ExifEntry* entry = exif_content_get_entry(data_->ifd[directory], static_cast<ExifTag>(tag));
    if (entry == nullptr || entry->data == nullptr) return {};
    return {reinterpret_cast<const char*>(entry->data), entry->size};
}

std::optional<double> Exif::number(ExifIfd directory, unsigned tag, std::size_t index) const {
    const ExifEntry* entry = exif_content_get_entry(data_->ifd[directory], static_cast<ExifTag>(tag));
    if (entry == nullptr || entry->data == nullptr || index >= entry->components) return std::nullopt;
    const unsigned char* value = entry->data + index * exif_format_get_size(entry->format);
    switch (entry->format) {
        case EXIF_FORMAT_SSHORT:
        case EXIF_FORMAT_SHORT: return exif_get_short(value, order());
        case EXIF_FORMAT_SLONG:
        case EXIF_FORMAT_LONG: return exif_get_long(value, order());
        case EXIF_FORMAT_RATIONAL: {
            const auto [above, below] = exif_get_rational(value, order());
            return below == 0 ? 0 : static_cast<double>(above) / below;
        }
        default: return std::nullopt;
    }
}

Orientation Exif::orientation() const {
    return orientation_from(static_cast<unsigned>(number(EXIF_IFD_0, EXIF_TAG_ORIENTATION).value_or(1)));
}

std::optional<Resolution> Exif::resolution() const {
    constexpr double inch = 2;
    constexpr double centimetre = 3;
    const double unit = number(EXIF_IFD_0, EXIF_TAG_RESOLUTION_UNIT).value_or(inch);
    if (unit != inch && unit != centimetre) return std::nullopt;
    return resolution_from(number(EXIF_IFD_0, EXIF_TAG_X_RESOLUTION).value_or(0),
                           number(EXIF_IFD_0, EXIF_TAG_Y_RESOLUTION).value_or(0),
                           unit == inch ? 1 : 1 / 2.54);
}

/// DCF calls it uncalibrated, with the index of its "option file". Some cameras have a code of their own.
bool Exif::says_adobe_rgb() const {
    const std::optional<double> space = number(EXIF_IFD_EXIF, EXIF_TAG_COLOR_SPACE);
    return space == 2 ||
           (space == 0xFFFF &&
            bytes(EXIF_IFD_INTEROPERABILITY, EXIF_TAG_INTEROPERABILITY_INDEX).starts_with("R03"));
}

void apply_exif(std::string_view exif, StoredHeader& header) {
    if (exif.empty()) return;
    const Exif fields(exif);
    Metadata& metadata = header.metadata;
    if (header.orientation == Orientation::upright) header.orientation = fields.orientation();
    if (!metadata.resolution) metadata.resolution = fields.resolution();
    if (metadata.colour.empty() && header.info.bands >= 3 && fields.says_adobe_rgb())
        metadata.colour = adobe_rgb();
}

}  // namespace pixvet
