#pragma once

#include <memory>
#include <span>

#include "image/rows.hpp"

namespace pixvet {

/// Turns CMYK into RGB: into sRGB by the file's profile, or else by multiplying what each ink leaves.
class CmykConverter {
public:
    /// `header` describes the RGB image, of 8 or 16 bits. It loses its profile, and gains a note.
    explicit CmykConverter(StoredHeader& header);

    /// A sample of `cmyk` is an amount of ink. Alpha follows the four if the image has it.
    void to_rgb(std::span<const std::byte> cmyk, std::span<std::byte> rgb) const;

private:
    ImageInfo info_;
    std::unique_ptr<void, void (*)(void*)> transform_;
};

}  // namespace pixvet
