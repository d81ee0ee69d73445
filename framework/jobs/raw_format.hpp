#pragma once

#include <optional>
#include <pixvet/image.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pixvet {

/// How the pixels of a raw frame lie.
struct RawFormat {
    std::string name;  ///< FFmpeg's
    Layout layout = Layout::rgb;
    Depth depth = Depth::u8;
    Order order = Order::rgb;

    // Of YUV.
    int sampling = 0;  ///< such as 420
    bool is_planar = false;
    int bits = 8;
    std::string matrix{};  ///< empty until it is known
    std::string range{};

    bool is_y4m = false;  ///< the frames are in such a stream, which names the format if `name` is empty

    bool is_yuv() const { return sampling != 0; }

    /// A frame's images in their order: one, or luma and chroma as from_yuv takes them.
    std::vector<ImageInfo> planes(Size size) const;
    std::size_t bytes(Size size) const;

    template <class Byte>
    std::vector<BasicView<Byte>> views(const std::vector<ImageInfo>& infos, std::span<Byte> frame) const {
        std::vector<BasicView<Byte>> all;
        for (const ImageInfo& info : infos) {
            all.push_back({info, frame.data(), static_cast<std::ptrdiff_t>(info.row_bytes()), order});
            frame = frame.subspan(info.row_bytes() * info.size.height);
        }
        return all;
    }

    /// For from_yuv and to_yuv.
    std::string yuv_values() const;

    /// Takes what it does not say from `other`.
    void complete_from(const RawFormat& other);
};

/// Takes FFmpeg's name of a format, "y4m" or "raw", a matrix and a range, or some of them, with colons
/// between. Throws InputError.
RawFormat parse_raw_format(std::string_view text);

}  // namespace pixvet
