#include "image/codec.hpp"

#include <algorithm>

#include "image/formats/all.hpp"
#include "support/text.hpp"

namespace pixvet {

namespace fs = std::filesystem;

Image load_image(const fs::path& path) {
    return load_file(path).image;
}

void save_image(const fs::path& path, const Image& image) {
    // As load_image() gives them, only premultiplied floats can be a file's.
    save_file(path, rows_of(image),
              {.alpha = image.info().depth == Depth::f32 ? Alpha::premultiplied : Alpha::straight});
}

bool has_picture_extension(const fs::path& path) {
    constexpr std::string_view others = " .apng .avif .btf .dds .dib .dpx .exr .heic .jp2 .jxl .qoi .tf8 ";
    const std::string extension = lower_case(path.extension().string());
    return others.find(" " + extension + " ") != std::string_view::npos ||
           std::ranges::any_of(codecs(), [&](const Codec& codec) {
               return std::ranges::count(codec.extensions, extension) > 0;
           });
}

}  // namespace pixvet
