#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <pixvet/compare.hpp>

#include "image/raster.hpp"

namespace pixvet {

/// Why the two cannot be a pair; empty if they can.
std::string why_incomparable(const RasterInfo& expected, const RasterInfo& actual);

/// The one that holds the values of both, which have a white.
SampleType common_type(SampleType one, SampleType other);

/// Two pictures, brought to the same bands and type. Where pixels are ignored, the actual one has the
/// expected one's, so that no metric sees a difference there.
class ImagePair {
public:
    /// Throws InputError for a mask of another size.
    ImagePair(const Raster& expected, const Raster& actual, const Thresholds& thresholds);

    /// As they look: in floats, with colours multiplied by straight alpha. Nothing if alpha hides nothing.
    std::optional<ImagePair> visible() const;
    /// The same values as an image's: `count` bands from `first`, in floats.
    ImagePair bands(int first, int count) const;

    const RasterInfo& info() const { return expected_.info(); }
    const Raster& expected() const { return expected_; }
    const Raster& actual() const { return actual_; }

    bool is_ignored(int x, int y) const { return ignored_ && (*ignored_)[index(x, y)] != 0; }
    /// Whether a limit other than max_diff lets the pixel pass.
    bool is_excused(int x, int y) const { return excused_ && (*excused_)[index(x, y)] != 0; }
    std::int64_t compared_pixels() const { return compared_pixels_; }
    bool has_same_row(int y) const;

    /// Gives each pixel of the row its worst channel's distance().
    void row_differences(int y, std::span<double> differences) const;

private:
    std::size_t index(int x, int y) const { return static_cast<std::size_t>(y) * info().size.width + x; }
    std::vector<std::uint8_t> mark_ignored(const Thresholds& thresholds) const;

    Raster expected_;
    Raster actual_;
    std::shared_ptr<const std::vector<std::uint8_t>> ignored_;
    std::shared_ptr<const std::vector<std::uint8_t>> excused_;
    std::int64_t compared_pixels_ = 0;
};

/// 0 for two NaNs and for equal infinities, and infinite for either against anything else.
template <class T>
auto distance(T one, T other) {
    if constexpr (std::is_integral_v<T> && sizeof(T) <= 2) {
        return std::abs(int{one} - int{other});
    } else if constexpr (std::is_integral_v<T>) {
        using Unsigned = std::make_unsigned_t<T>;
        return static_cast<double>(static_cast<Unsigned>(std::max(one, other)) -
                                   static_cast<Unsigned>(std::min(one, other)));
    } else {
        const auto a = static_cast<double>(one);
        const auto b = static_cast<double>(other);
        if (a == b || (std::isnan(a) && std::isnan(b))) return 0.0;
        const double difference = std::abs(a - b);
        return std::isnan(difference) ? HUGE_VAL : difference;
    }
}

/// How many values of their type lie from one finite number to the other.
template <class T>
double ulps_between(T one, T other) {
    if constexpr (std::is_integral_v<T>) {
        return distance(one, other);
    } else {
        using Bits = std::conditional_t<sizeof(T) == 2, std::int16_t,
                                        std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>>;
        const auto place = [](T value) {
            const auto bits = std::bit_cast<Bits>(value);
            return static_cast<Bits>(bits < 0 ? std::numeric_limits<Bits>::min() - bits : bits);
        };
        return distance(place(one), place(other));
    }
}

/// By max_diff, max_relative or max_ulps.
template <class T>
bool is_allowed(T expected, T actual, const Thresholds& limits) {
    const double gap = distance(expected, actual);
    if (gap <= limits.max_diff.value_or(0) || std::isinf(gap)) return !std::isinf(gap);
    return gap <= limits.max_relative.value_or(0) * std::abs(static_cast<double>(expected)) ||
           ulps_between(expected, actual) <= limits.max_ulps.value_or(0);
}

/// For an image. Calls `use` with a value of its type, and with the count of channels as an integral
/// constant.
template <class Use>
auto with_pixel_type(const RasterInfo& info, Use use) {
    const auto with_channels = [&](auto sample) {
        switch (info.layout()) {
            case Layout::gray: return use(sample, std::integral_constant<int, 1>());
            case Layout::gray_alpha: return use(sample, std::integral_constant<int, 2>());
            case Layout::rgb: return use(sample, std::integral_constant<int, 3>());
            default: return use(sample, std::integral_constant<int, 4>());
        }
    };
    if (info.depth() == Depth::u8) return with_channels(std::uint8_t{});
    return info.depth() == Depth::u16 ? with_channels(std::uint16_t{}) : with_channels(float{});
}

/// The same for any raster, whose count of bands may be an int.
template <class Use>
auto with_raster_type(const RasterInfo& info, Use use) {
    if (info.is_image()) return with_pixel_type(info, use);
    return with_sample_type(info.type, [&](auto sample) { return use(sample, info.bands); });
}

/// Of an Image or a Raster whose type is `T`.
template <class T, class Picture>
const T* samples(const Picture& image, int y) {
    return reinterpret_cast<const T*>(image.row(y).data());
}

}  // namespace pixvet
