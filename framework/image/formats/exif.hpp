#pragma once

#include <libexif/exif-data.h>

#include <memory>
#include <string>
#include <string_view>

#include "image/rows.hpp"

namespace pixvet {

/// What JPEG puts before EXIF data. Some programs do so in other formats too.
inline constexpr std::string_view exif_signature("Exif\0\0", 6);

inline std::string_view bare_exif(std::string_view exif) {
    return exif.substr(exif.starts_with(exif_signature) ? exif_signature.size() : 0);
}

/// EXIF data as libexif parses them, with nothing added or mended. What is damaged is passed over.
class Exif {
public:
    explicit Exif(std::string_view bytes = {});

    ExifData* get() const { return data_.get(); }
    ExifByteOrder order() const { return exif_data_get_byte_order(get()); }

    /// A field's values as they are stored. Empty if it is absent.
    std::string_view bytes(ExifIfd directory, unsigned tag) const;
    /// One of its unsigned numbers.
    std::optional<double> number(ExifIfd directory, unsigned tag, std::size_t index = 0) const;

    Orientation orientation() const;
    std::optional<Resolution> resolution() const;
    bool says_adobe_rgb() const;

private:
    std::unique_ptr<ExifData, decltype(&exif_data_unref)> data_;
};

/// Takes the orientation, the resolution and the mark of Adobe RGB, where `header` has none yet.
void apply_exif(std::string_view exif, StoredHeader& header);

/// The page's EXIF data, made true of its pixels and without the pictures that were in them. All else stays
/// at its offset, on which maker notes depend. Empty if it has none.
std::string updated_exif(const FileSpec& spec);

/// `exif` may be empty.
std::string with_resolution(std::string exif, const Resolution& resolution);

}  // namespace pixvet
