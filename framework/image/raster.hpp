#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <pixvet/image.hpp>
#include <span>
#include <string>

namespace pixvet {

/// Calls `use` with a value of the C++ type.
template <class Use>
auto with_sample_type(SampleType type, Use use) {
    switch (type) {
        case SampleType::u8: return use(std::uint8_t{});
        case SampleType::u16: return use(std::uint16_t{});
        case SampleType::u32: return use(std::uint32_t{});
        case SampleType::u64: return use(std::uint64_t{});
        case SampleType::i8: return use(std::int8_t{});
        case SampleType::i16: return use(std::int16_t{});
        case SampleType::i32: return use(std::int32_t{});
        case SampleType::i64: return use(std::int64_t{});
        case SampleType::f16: return use(_Float16{});
        case SampleType::f32: return use(float{});
        default: return use(double{});
    }
}

bool is_float(SampleType type);
bool is_signed_integer(SampleType type);

/// False for signed integers and those of over 16 bits. They are counts or measurements, and not fractions
/// of white.
bool has_white(SampleType type);

/// `kind` is NumPy's: 'u', 'i' or 'f'.
std::optional<SampleType> find_sample_type(char kind, int bytes);

SampleType type_of(Depth depth);

SampleType type_of(const ImageInfo& info);

ImageInfo array_info(Size size, Layout layout, ArrayForm form);

/// As NumPy has it.
std::vector<std::size_t> shape_of(const ImageInfo& info);

/// What filters get: floats of the same values for any type that is no Depth.
Depth depth_of(SampleType type);

/// NumPy's name, such as "int16".
std::string to_string(SampleType type);

/// An ImageInfo for all that a file can hold.
struct RasterInfo {
    RasterInfo() = default;
    RasterInfo(Size sides, int band_count, SampleType sample_type, Alpha last = Alpha::data)
        : size(sides), bands(band_count), type(sample_type), alpha(last) {}
    RasterInfo(Size sides, Layout layout, Depth depth = Depth::u8, Alpha last = Alpha::straight)
        : RasterInfo(sides, channel_count(layout), type_of(depth), last) {}
    RasterInfo(const ImageInfo& info)  // NOLINT(*-explicit-*)
        : RasterInfo(info.size, channel_count(info.layout), type_of(info), info.alpha) {
        if (info.array) axes = info.array->axes;
    }

    bool operator==(const RasterInfo& other) const;

    std::size_t pixel_bytes() const { return static_cast<std::size_t>(bands) * sample_bytes(type); }
    std::size_t row_bytes() const { return pixel_bytes() * size.width; }
    std::size_t bytes() const { return row_bytes() * size.height; }

    /// Gray or RGB, whatever other bands there are.
    Layout colours() const { return bands >= 3 ? Layout::rgb : Layout::gray; }
    bool has_extra_band() const { return bands == 2 || bands == 4; }
    bool has_alpha(Alpha kind) const { return has_extra_band() && alpha == kind; }
    /// Whether an Image holds these very bytes.
    bool is_image() const { return bands <= 4 && type == type_of(depth()); }

    Depth depth() const { return depth_of(type); }
    // These are for up to four bands.
    Layout layout() const { return detail::layout_of(bands); }
    ImageInfo image() const { return {size, layout(), depth(), alpha}; }

    Size size;
    int bands = 1;
    SampleType type = SampleType::u8;
    Alpha alpha = Alpha::straight;  ///< what the last of two or four bands is, or of more the one named "A"
    int axes = 2;                   ///< as in an ArrayForm. Only NumPy's format tells
};

inline constexpr int max_bands = 1024;

/// Such as "rgb8", or "6 bands of int16".
std::string name_of_pixel(const RasterInfo& info);

/// Such as "640x480 rgb8", or "640x480 with 6 bands of int16".
std::string to_string(const RasterInfo& info);

/// A picture's samples in memory, laid out as an Image's are. It never changes, and a copy shares them.
class Raster {
public:
    Raster(const RasterInfo& info, std::shared_ptr<const std::byte[]> bytes)
        : info_(info), bytes_(std::move(bytes)) {}
    explicit Raster(Image image);

    /// The image must outlive the result.
    static Raster view_of(const Image& image);

    /// The same bytes, which `info` must describe as many of.
    Raster relabelled(const RasterInfo& info) const { return {info, bytes_}; }
    Raster relabelled(Alpha kind) const { return relabelled({info_.size, info_.bands, info_.type, kind}); }

    const RasterInfo& info() const { return info_; }
    std::span<const std::byte> bytes() const { return {bytes_.get(), info_.bytes()}; }
    std::span<const std::byte> row(int y) const {
        return bytes().subspan(y * info_.row_bytes(), info_.row_bytes());
    }

private:
    RasterInfo info_;
    std::shared_ptr<const std::byte[]> bytes_;
};

/// Makes room, which `fill` gets as a span.
template <class Fill>
Raster make_raster(const RasterInfo& info, Fill fill) {
    std::unique_ptr<std::byte[]> bytes = std::make_unique_for_overwrite<std::byte[]>(info.bytes());
    fill(std::span(bytes.get(), info.bytes()));
    return {info, std::move(bytes)};
}

}  // namespace pixvet
