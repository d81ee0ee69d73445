#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <pixvet/export.hpp>
#include <span>
#include <vector>

namespace pixvet {

/// The channels of a pixel, in memory order.
enum class Layout { gray, gray_alpha, rgb, rgba };

/// What the last channel of `gray_alpha` and `rgba` is: opacity, opacity that the colours have been
/// multiplied by, or one more number.
enum class Alpha { straight, premultiplied, data };

/// The type of one channel. White is 255, 65535 and 1.0; floats may lie outside 0..1.
enum class Depth { u8, u16, f32 };

/// What the numbers of a file or a matrix are. Filters work in the three that are a Depth, and get any other
/// as floats of the same values.
enum class SampleType { u8, u16, u32, u64, i8, i16, i32, i64, f16, f32, f64 };

struct Size {
    int width = 0;
    int height = 0;
    bool operator==(const Size&) const = default;
};

constexpr int channel_count(Layout layout) {
    return layout == Layout::gray ? 1 : layout == Layout::gray_alpha ? 2 : layout == Layout::rgb ? 3 : 4;
}

namespace detail {
/// `channels` is from 1 to 4.
constexpr Layout layout_of(std::size_t channels) {
    return channels == 1   ? Layout::gray
           : channels == 2 ? Layout::gray_alpha
           : channels == 3 ? Layout::rgb
                           : Layout::rgba;
}
}  // namespace detail

constexpr bool has_alpha(Layout layout) {
    return layout == Layout::gray_alpha || layout == Layout::rgba;
}

constexpr bool has_colour(Layout layout) {
    return layout == Layout::rgb || layout == Layout::rgba;
}

constexpr int channel_bytes(Depth depth) {
    return depth == Depth::u8 ? 1 : depth == Depth::u16 ? 2 : 4;
}

/// The code value of white.
constexpr double white(Depth depth) {
    return depth == Depth::u8 ? 255 : depth == Depth::u16 ? 65535 : 1;
}

constexpr int sample_bytes(SampleType type) {
    using enum SampleType;
    return type == u8 || type == i8                    ? 1
           : type == u16 || type == i16 || type == f16 ? 2
           : type == u32 || type == i32 || type == f32 ? 4
                                                       : 8;
}

/// Plain numbers in place of pixels, such as a histogram. They have no white and no alpha.
struct ArrayForm {
    SampleType type = SampleType::f32;
    int axes = 2;  ///< 0 for a single number and 1 for a list, which are one gray row. Channels are one more
    bool operator==(const ArrayForm&) const = default;
};

/// Everything about an image but its pixels.
struct ImageInfo {
    Size size;
    Layout layout = Layout::rgba;
    Depth depth = Depth::u8;
    Alpha alpha = Alpha::straight;                  ///< means nothing in a layout without it
    std::optional<ArrayForm> array = std::nullopt;  ///< only of an output. `depth` then means nothing

    bool operator==(const ImageInfo& other) const {
        return size == other.size && layout == other.layout && array == other.array &&
               (array || (depth == other.depth && (alpha == other.alpha || !has_alpha(layout))));
    }
    std::size_t row_bytes() const {
        return static_cast<std::size_t>(size.width) * channel_count(layout) *
               (array ? sample_bytes(array->type) : channel_bytes(depth));
    }
};

constexpr bool has_alpha(const ImageInfo& info, Alpha kind) {
    return has_alpha(info.layout) && info.alpha == kind;
}

/// The order of a colour pixel's channels in memory. Alpha is last in both. OpenCV's functions use `bgr`.
enum class Order { rgb, bgr };

/// Pixels that someone else owns: rows from the top, `stride` bytes apart. They need no alignment.
template <class Byte>
struct BasicView {
    ImageInfo info;
    Byte* data = nullptr;
    std::ptrdiff_t stride = 0;  ///< negative if the top row comes last in memory
    Order order = Order::rgb;
    /// For a PreparedChain: the samples' type, if it is no Depth. `info.depth` is then `f32`.
    std::optional<SampleType> type = std::nullopt;

    Byte* row(int y) const { return data + y * stride; }
    operator BasicView<const Byte>() const {
        return {info, data, stride, order, type};
    }  // NOLINT(*-explicit-*)
};

using ImageView = BasicView<const std::byte>;
using MutableView = BasicView<std::byte>;

/// Pixels in host memory: rows from the top with no padding, channels interleaved, in the host's byte order.
class PIXVET_API Image {
public:
    /// All zero. Throws InputError unless both sides are at least 1.
    explicit Image(const ImageInfo& info);

    const ImageInfo& info() const { return info_; }
    std::span<std::byte> bytes() { return bytes_; }
    std::span<const std::byte> bytes() const { return bytes_; }
    std::span<std::byte> row(int y) { return bytes().subspan(y * info_.row_bytes(), info_.row_bytes()); }
    std::span<const std::byte> row(int y) const {
        return bytes().subspan(y * info_.row_bytes(), info_.row_bytes());
    }

    // NOLINTBEGIN(*-explicit-*)
    operator ImageView() const { return {info_, bytes_.data(), std::ssize(row(0))}; }
    operator MutableView() { return {info_, bytes_.data(), std::ssize(row(0))}; }
    // NOLINTEND(*-explicit-*)

    bool operator==(const Image&) const = default;

private:
    ImageInfo info_;
    std::vector<std::byte> bytes_;
};

/// A small array that a filter has measured. It may have no rows.
struct PIXVET_API Value {
    SampleType type = SampleType::f32;
    std::vector<std::size_t> shape;  ///< as in NumPy: none for a single number
    std::vector<std::byte> bytes;

    /// Row by row.
    std::vector<double> numbers() const;
    bool operator==(const Value&) const = default;
};

/// Reads a file of any format in docs/files.md, upright, whatever its name.
/// Throws InputError if the file is missing, damaged or too large.
PIXVET_API Image load_image(const std::filesystem::path& path);

/// Writes the format that the extension names, whole or not at all.
/// Throws InputError for an unknown extension or an unusable path, and SystemError if writing fails.
PIXVET_API void save_image(const std::filesystem::path& path, const Image& image);

}  // namespace pixvet
