#pragma once

#include <pixvet/image.hpp>

namespace pixvet {

/// A base of filters whose ports need more than ReadOnlyImage::Needs can say. Only these get arrays.
struct ChoosesInputs {
    virtual ~ChoosesInputs() = default;

    /// What the runner is to make of the image or array at that port. Throws InputError if nothing will do.
    virtual ImageInfo needed(std::size_t port, const ImageInfo& given) const = 0;
};

}  // namespace pixvet
