#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <pixvet/image.hpp>
#include <string>
#include <string_view>

namespace pixvet {

/// Which colours a file's numbers stand for, in each of the ways that it says so. As in PNG, an earlier
/// member overrides a later one. Pixels with none are taken for sRGB.
struct ColourSpace {
    /// The code points of ITU-T H.273: primaries, transfer function, matrix and whether the range is full.
    std::optional<std::array<std::uint8_t, 4>> cicp;
    std::string icc_profile;
    std::optional<std::uint8_t> srgb_intent;
    std::optional<double> gamma;                          ///< the power that encodes light, such as 0.45455
    std::optional<std::array<double, 8>> chromaticities;  ///< x and y of white, red, green and blue

    bool operator==(const ColourSpace&) const = default;
    bool empty() const { return *this == ColourSpace{}; }
};

/// About the most that JPEG holds. A longer one is taken for no profile.
inline constexpr std::size_t max_profile_bytes = 16'000'000;

/// What an ICC profile describes: "gray", "RGB", "CMYK" or "other". Nothing if it is no profile.
std::optional<std::string> profile_space(std::string_view profile);

/// Whether the profile describes pixels of that layout.
bool profile_fits(std::string_view profile, Layout layout);

/// What a camera means when its EXIF data say Adobe RGB.
const ColourSpace& adobe_rgb();

/// An ICC profile that says the same of pixels of that layout, and is always the same bytes. It is empty
/// where none is needed, since they are sRGB, and where none can be made.
std::string profile_for(const ColourSpace& space, Layout layout);

/// From an RGB profile one for gray, or the reverse, in which grays look the same. It is empty if that is
/// sRGB's curve. Nothing if the profile has no plain curve.
std::optional<std::string> profile_with_curve_of(const std::string& profile, Layout layout);

/// Whether equal numbers are equal colours in both, for pixels of that layout.
bool is_same_space(const ColourSpace& one, const ColourSpace& other, Layout layout = Layout::rgb);

/// For messages, such as "the profile 'Display P3'" or "gamma 1".
std::string to_string(const ColourSpace& space);

/// Gives pixels the numbers that their colours have in another space, with relative colorimetric intent.
/// Their layout, depth and alpha stay. Any thread may call it.
class ColourConverter {
public:
    /// Throws CodecError if a profile is damaged, or cannot be converted to.
    ColourConverter(const ImageInfo& info, const ColourSpace& from, const ColourSpace& to);

    /// In place, for any number of rows.
    void convert(std::span<std::byte> rows) const;

private:
    ImageInfo info_;
    std::shared_ptr<void> transform_;
};

}  // namespace pixvet
