// What is known of OpenEXR, HEIC, AVIF and JPEG XL without their libraries.

#include "image/formats/modules.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include "image/cicp.hpp"
#include "image/formats/all.hpp"
#include "image/formats/byte_cursor.hpp"
#include "support/any_of.hpp"
#include "support/installation.hpp"

namespace pixvet {
namespace {

const CodecModule& load_module(const char* name, const char* library) {
    const std::filesystem::path file = module_file(name);
    std::error_code ignored;
    if (!std::filesystem::exists(file, ignored))
        throw CodecError(fmt::format("this copy of pixvet was built without {}", library));
    void* const loaded = dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
    const void* const entry = loaded == nullptr ? nullptr : dlsym(loaded, "pixvet_codec_module");
    if (entry == nullptr) throw CodecError(fmt::format("{} cannot be loaded: {}", library, dlerror()));
    return *static_cast<const CodecModule*>(entry);
}

const CodecModule& exr_module() {
    static const CodecModule& loaded = load_module("pixvet-exr.so", "libOpenEXR");
    return loaded;
}

std::unique_ptr<RowReader> read_heif(ByteSource& source) {
    static const CodecModule& loaded = load_module("pixvet-heif.so", "libheif");
    return loaded.reader(source);
}

std::unique_ptr<RowReader> read_jxl(ByteSource& source) {
    static const CodecModule& loaded = load_module("pixvet-jxl.so", "libjxl");
    return loaded.reader(source);
}

StoredForm exr_storage(const ImageInfo& info, const WriteOptions& options) {
    using enum Compression;
    return {.info = {info.size, info.layout, Depth::f32,
                     info.alpha == Alpha::data ? Alpha::data : Alpha::premultiplied},
            .keeps_resolution = true,
            .uses_compression = is_any_of(options.compression, none, deflate, packbits),
            .uses_level = !is_any_of(options.compression, none, packbits)};
}

bool exr_holds(const RasterInfo& info, const WriteOptions& /*options*/) {
    return is_any_of(info.type, SampleType::f16, SampleType::f32, SampleType::u32) &&
           (info.alpha != Alpha::straight || is_any_of(info.bands, 1, 3));
}

bool is_linear_light(const ColourSpace& space) {
    constexpr int linear_transfer = 8;
    if (space.cicp)
        return is_known(*space.cicp) && (*space.cicp)[1] == linear_transfer && (*space.cicp)[3] == 1;
    return space.icc_profile.empty() && !space.srgb_intent && space.gamma == 1.0;
}

/// Whether the file begins with an `ftyp` box that has one of the brands.
bool has_brand(std::string_view start, std::initializer_list<std::string_view> brands) {
    if (start.size() < 12 || start.substr(4, 4) != "ftyp") return false;
    start = start.substr(0, ByteCursor(start).big_endian(4));
    for (std::size_t at = 8; at < start.size(); at += 4)
        if (std::ranges::count(brands, start.substr(at, 4)) > 0) return true;
    return false;
}

}  // namespace

Codec exr_codec() {
    return {
        .name = "OpenEXR",
        .extensions = {".exr"},
        .holds_pages = true,
        .recognises = [](std::string_view start) { return start.starts_with("\x76\x2F\x31\x01"); },
        .reader = [](ByteSource& source) { return exr_module().reader(source); },
        .storage = exr_storage,
        .holds = exr_holds,
        .states = is_linear_light,
        .writer = [](Sink& sink, const FileSpec& spec) { return exr_module().writer(sink, spec); },
    };
}

Codec avif_codec() {
    return {
        .name = "AVIF",
        .extensions = {".avif"},
        .recognises =
            [](std::string_view start) {
                return has_brand(start, {"avif", "avis"});
            },
        .reader = read_heif,
    };
}

Codec heic_codec() {
    return {
        .name = "HEIC",
        .extensions = {".heic", ".heif", ".hif"},
        .recognises =
            [](std::string_view start) {
                return has_brand(start, {"heic", "heix", "heim", "heis", "hevc", "hevx", "mif1", "msf1"});
            },
        .reader = read_heif,
    };
}

Codec jxl_codec() {
    return {
        .name = "JPEG XL",
        .extensions = {".jxl"},
        .recognises =
            [](std::string_view start) {
                return start.starts_with("\xFF\x0A") || start.starts_with({"\0\0\0\x0CJXL \r\n\x87\n", 12});
            },
        .reader = read_jxl,
    };
}

}  // namespace pixvet
