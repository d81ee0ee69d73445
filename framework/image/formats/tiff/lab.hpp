#pragma once

#include <array>
#include <memory>
#include <span>

#include "image/formats/tiff/file.hpp"

namespace pixvet {

/// Turns CIE L*a*b* into sRGB, so that the file's white stays white. That is D50 unless the file says
/// otherwise.
class LabColours {
public:
    /// `header` describes the RGB image. It loses its profile, and gains a note.
    LabColours(const TiffFile& file, StoredHeader& header);

    /// In place, for a row of the image. Alpha is left alone.
    template <class T>
    void to_rgb(std::span<T> row) const;

private:
    using Colour = std::array<double, 3>;

    std::size_t channels_;
    Colour white_{};
    std::array<Colour, 3> adapted_{};  // X, Y and Z as they are under D50
    std::unique_ptr<void, void (*)(void*)> transform_;
};

}  // namespace pixvet
