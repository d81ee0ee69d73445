#pragma once

#include <cstdint>
#include <optional>
#include <pixvet/image.hpp>
#include <string>
#include <string_view>

namespace pixvet {

/// Pixels an inch.
struct Resolution {
    double x = 0;
    double y = 0;
    bool operator==(const Resolution&) const = default;
};

/// What a file says of its pixels, and an output keeps. Neither changes a pixel's value.
struct Metadata {
    std::string icc_profile;  ///< its bytes, or empty
    std::optional<Resolution> resolution;
    bool operator==(const Metadata&) const = default;
};

/// From pixels a unit of `inches`. Nothing unless both are positive and plausible.
std::optional<Resolution> resolution_from(double x, double y, double inches);

/// From whole pixels a metre, which cannot say 300 an inch exactly, but mean it.
std::optional<Resolution> resolution_from_metres(std::int64_t x, std::int64_t y);
std::uint32_t pixels_a_metre(double pixels_an_inch);

/// About the most that JPEG holds. A longer one is taken for no profile.
inline constexpr std::size_t max_profile_bytes = 16'000'000;

/// What an ICC profile describes: "gray", "RGB", "CMYK" or "other". Nothing if it is no profile.
std::optional<std::string> profile_space(std::string_view profile);

/// Whether the profile describes pixels of that layout.
bool profile_fits(std::string_view profile, Layout layout);

}  // namespace pixvet
