#include "image/raster.hpp"

#include <fmt/core.h>

#include "image/names.hpp"
#include "support/any_of.hpp"
#include "support/text.hpp"

namespace pixvet {

bool is_float(SampleType type) {
    return is_any_of(type, SampleType::f16, SampleType::f32, SampleType::f64);
}

bool is_signed_integer(SampleType type) {
    return is_any_of(type, SampleType::i8, SampleType::i16, SampleType::i32, SampleType::i64);
}

bool has_white(SampleType type) {
    return is_float(type) || is_any_of(type, SampleType::u8, SampleType::u16);
}

std::optional<SampleType> find_sample_type(char kind, int bytes) {
    using enum SampleType;
    for (const SampleType type : {u8, u16, u32, u64, i8, i16, i32, i64, f16, f32, f64})
        if (to_string(type).starts_with(kind) && sample_bytes(type) == bytes) return type;
    return std::nullopt;
}

SampleType type_of(Depth depth) {
    return depth == Depth::u8 ? SampleType::u8 : depth == Depth::u16 ? SampleType::u16 : SampleType::f32;
}

SampleType type_of(const ImageInfo& info) {
    return info.array ? info.array->type : type_of(info.depth);
}

ImageInfo array_info(Size size, Layout layout, ArrayForm form) {
    return {size, layout, Depth::f32, Alpha::data, form};
}

std::vector<std::size_t> shape_of(const ImageInfo& info) {
    std::vector<std::size_t> shape{static_cast<std::size_t>(info.size.height),
                                   static_cast<std::size_t>(info.size.width)};
    if (info.array) shape.erase(shape.begin(), shape.end() - info.array->axes);
    if (info.layout != Layout::gray) shape.push_back(channel_count(info.layout));
    return shape;
}

Depth depth_of(SampleType type) {
    return type == SampleType::u8 ? Depth::u8 : type == SampleType::u16 ? Depth::u16 : Depth::f32;
}

std::string to_string(SampleType type) {
    const char* kind = is_float(type) ? "float" : is_signed_integer(type) ? "int" : "uint";
    return fmt::format("{}{}", kind, 8 * sample_bytes(type));
}

bool RasterInfo::operator==(const RasterInfo& other) const {
    return size == other.size && bands == other.bands && type == other.type &&
           has_alpha(alpha) == other.has_alpha(alpha);
}

std::string name_of_pixel(const RasterInfo& info) {
    if (info.is_image()) return to_string(PixelType{info.layout(), info.depth()});
    return fmt::format("{} of {}", counted(info.bands, "band"), to_string(info.type));
}

std::string to_string(const RasterInfo& info) {
    return fmt::format("{} {}{}", to_string(info.size), info.is_image() ? "" : "with ", name_of_pixel(info));
}

Raster::Raster(Image image) : info_(image.info()) {
    const auto owner = std::make_shared<const Image>(std::move(image));
    bytes_ = {owner, owner->bytes().data()};
}

Raster Raster::view_of(const Image& image) {
    return {image.info(), {std::shared_ptr<void>(), image.bytes().data()}};
}

}  // namespace pixvet
