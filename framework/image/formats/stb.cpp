#include "image/formats/stb.hpp"

#include <stb_image.h>

#include <algorithm>
#include <cstring>

#include "image/sink.hpp"

namespace pixvet {
namespace {

/// stb counts an image's bytes in an int.
ImageInfo within_stb_limit(const ImageInfo& info) {
    if ((info.row_bytes() + 4) * info.size.height > (std::size_t{2047} << 20))
        throw CodecError("this format's pixels must take less than 2 GiB; TIFF and PNG hold more");
    return info;
}

}  // namespace

void StbReader::decode(std::string_view bytes) {
    const ImageInfo info = within_stb_limit(header.info.image());
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const int count = static_cast<int>(bytes.size());
    const int channels = channel_count(info.layout);
    Size size;
    int stored = 0;
    if (info.depth == Depth::f32)
        pixels_ = {stbi_loadf_from_memory(data, count, &size.width, &size.height, &stored, channels),
                   stbi_image_free};
    else
        pixels_ = {stbi_load_from_memory(data, count, &size.width, &size.height, &stored, channels),
                   stbi_image_free};
    if (!pixels_) throw CodecError(stbi_failure_reason());
    if (size != info.size) throw CodecError("its header gives two sizes");
}

void StbReader::read(std::span<std::byte> row) {
    std::memcpy(row.data(), static_cast<const std::byte*>(pixels_.get()) + y_++ * row.size(), row.size());
}

std::optional<ImageInfo> stb_info(std::string_view start) {
    int channels = 0;
    Size size;
    if (stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(start.data()), static_cast<int>(start.size()),
                              &size.width, &size.height, &channels) == 0)
        return std::nullopt;
    return ImageInfo{size, detail::layout_of(channels), Depth::u8};
}

void add_trailing_data(std::string_view rest, std::vector<std::string>& parts) {
    if (rest.find_first_not_of('\0') != std::string_view::npos) parts.emplace_back("what follows its pixels");
}

StbWriter::StbWriter(Sink& sink, const ImageInfo& info, StbEncoder encoder)
    : sink_(sink), image_(within_stb_limit(info)), encoder_(encoder) {}

void StbWriter::write(std::span<const std::byte> row) {
    std::ranges::copy(row, image_.row(y_++).begin());
}

void StbWriter::finish() {
    const auto output = [](void* sink, void* data, int count) {
        static_cast<Sink*>(sink)->write(data, count);
    };
    if (encoder_(output, &sink_, image_) == 0) throw std::bad_alloc();
}

}  // namespace pixvet
