#pragma once

#include <cmath>
#include <pixvet/compare.hpp>

namespace pixvet {

/// Two images of one size, brought to one layout and depth. Where pixels are ignored, the actual image has
/// the expected one's, so that no metric sees a difference there.
class ImagePair {
public:
    /// The images must outlive this. Throws InputError for a mask of another size.
    ImagePair(const Image& expected, const Image& actual, const Thresholds& thresholds);
    ImagePair(const ImagePair&) = delete;
    ImagePair& operator=(const ImagePair&) = delete;

    const ImageInfo& info() const { return expected().info(); }
    const Image& expected() const { return own_expected_ ? *own_expected_ : expected_; }
    const Image& actual() const { return own_actual_ ? *own_actual_ : actual_; }

    bool is_ignored(int x, int y) const { return !ignored_.empty() && ignored_[index(x, y)] != 0; }
    std::int64_t compared_pixels() const { return compared_pixels_; }
    bool has_same_row(int y) const;

    /// Gives each pixel of the row its worst channel's distance().
    void row_differences(int y, std::span<double> differences) const;

private:
    std::size_t index(int x, int y) const { return static_cast<std::size_t>(y) * info().size.width + x; }
    void mark_ignored(const Thresholds& thresholds);

    const Image& expected_;
    const Image& actual_;
    std::optional<Image> own_expected_;
    std::optional<Image> own_actual_;
    std::vector<std::uint8_t> ignored_;
    std::int64_t compared_pixels_ = 0;
};

/// 0 for two NaNs and for equal infinities, and infinite for either against anything else.
template <class T>
auto distance(T one, T other) {
    if constexpr (std::is_integral_v<T>) {
        return std::abs(int{one} - int{other});
    } else {
        if (one == other || (std::isnan(one) && std::isnan(other))) return 0.0;
        const double difference = std::abs(double{one} - double{other});
        return std::isnan(difference) ? HUGE_VAL : difference;
    }
}

/// Calls `use` with a value of the depth's type, and with the count of channels as an integral constant.
template <class Use>
auto with_pixel_type(const ImageInfo& info, Use use) {
    const auto with_channels = [&](auto sample) {
        switch (info.layout) {
            case Layout::gray: return use(sample, std::integral_constant<int, 1>());
            case Layout::gray_alpha: return use(sample, std::integral_constant<int, 2>());
            case Layout::rgb: return use(sample, std::integral_constant<int, 3>());
            default: return use(sample, std::integral_constant<int, 4>());
        }
    };
    if (info.depth == Depth::u8) return with_channels(std::uint8_t{});
    return info.depth == Depth::u16 ? with_channels(std::uint16_t{}) : with_channels(float{});
}

/// `T` is the type of the depth.
template <class T>
const T* samples(const Image& image, int y) {
    return reinterpret_cast<const T*>(image.row(y).data());
}

}  // namespace pixvet
