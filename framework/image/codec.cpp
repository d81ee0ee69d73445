#include "image/codec.hpp"

#include <algorithm>
#include <limits>
#include <pixvet/error.hpp>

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

bool is_readable(const fs::path& path) {
    try {
        const FileReader file(path, {.max_pixels = std::numeric_limits<std::int64_t>::max()});
        return true;
    } catch (const InputError&) {
        return false;
    }
}

bool has_picture_extension(const fs::path& path) {
    constexpr std::string_view others = " .apng .avif .btf .dds .dib .dpx .exr .heic .jp2 .jxl .qoi .tf8 ";
    const std::string extension = lower_case(path.extension().string());
    std::error_code ignored;
    if (extension == ".npy" && fs::is_regular_file(path, ignored))
        return is_readable(path);  // many hold no image
    return others.find(" " + extension + " ") != std::string_view::npos ||
           std::ranges::any_of(codecs(), [&](const Codec& codec) {
               return std::ranges::count(codec.extensions, extension) > 0;
           });
}

}  // namespace pixvet
