#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "image/formats/tiff/file.hpp"

namespace pixvet {

/// A field of any tag, apart from the many ways in which libtiff gets and sets one.
struct TiffField {
    /// From a block(), whose name is the tag.
    static TiffField from(const Annotations::Block& block);
    static TiffField of_text(std::uint32_t tag, const std::string& text) {
        return {tag, TIFF_ASCII, text + '\0'};
    }
    static TiffField of_numbers(std::uint32_t tag, TIFFDataType type,
                                const std::vector<long double>& numbers);

    Annotations::Block block() const;
    std::size_t count() const;
    std::vector<long double> numbers() const;
    std::string text() const { return values.substr(0, values.find('\0')); }

    std::uint32_t tag = 0;
    TIFFDataType type = TIFF_UNDEFINED;
    std::string values;  ///< in the host's byte order; a fraction is a double
};

/// Those of the current directory that libtiff does not need for the pixels. One that it will not give has
/// no values.
std::vector<TiffField> descriptive_fields(const TiffFile& file);

/// Passes over a field that has another number of values than its tag takes.
void set_tiff_field(TiffFile& file, TiffField field);

}  // namespace pixvet
