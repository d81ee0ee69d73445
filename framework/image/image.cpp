#include <fmt/core.h>

#include <pixvet/error.hpp>
#include <pixvet/image.hpp>

#include "image/convert.hpp"
#include "support/pages.hpp"

namespace pixvet {

Image::Image(const ImageInfo& info) : info_(info) {
    if (info.size.width < 1 || info.size.height < 1)
        throw InputError(fmt::format("an image cannot be {}x{}: both sides must be at least 1",
                                     info.size.width, info.size.height));
    const std::size_t bytes = info.row_bytes() * info.size.height;
    bytes_.reserve(bytes);
    prefer_huge_pages(bytes_.data(), bytes);
    bytes_.resize(bytes);
}

std::vector<double> Value::numbers() const {
    std::vector<double> all(bytes.size() / sample_bytes(type));
    convert_samples(type, bytes, SampleType::f64, std::as_writable_bytes(std::span(all)));
    return all;
}

}  // namespace pixvet
