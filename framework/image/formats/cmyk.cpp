#include "image/formats/cmyk.hpp"

#define CMS_NO_REGISTER_KEYWORD  // which C++ no longer has
#include <lcms2.h>

#include <array>
#include <cstring>
#include <limits>

namespace pixvet {
namespace {

/// Null if the profile is of no use.
cmsHTRANSFORM transform_to_srgb(const std::string& profile, const ImageInfo& info) {
    if (profile_space(profile) != "CMYK") return nullptr;
    using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
    const Profile inks(cmsOpenProfileFromMem(profile.data(), profile.size()), cmsCloseProfile);
    const Profile srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
    if (!inks || !srgb) return nullptr;
    const bool alpha = has_alpha(info.layout);
    const cmsUInt32Number samples = BYTES_SH(channel_bytes(info.depth)) | EXTRA_SH(alpha ? 1 : 0);
    return cmsCreateTransform(inks.get(), COLORSPACE_SH(PT_CMYK) | CHANNELS_SH(4) | samples, srgb.get(),
                              COLORSPACE_SH(PT_RGB) | CHANNELS_SH(3) | samples, INTENT_RELATIVE_COLORIMETRIC,
                              cmsFLAGS_BLACKPOINTCOMPENSATION | (alpha ? cmsFLAGS_COPY_ALPHA : 0));
}

template <class T, int Channels>
void multiply_inks(const std::byte* cmyk, std::byte* rgb, int width) {
    constexpr std::uint32_t full = std::numeric_limits<T>::max();
    std::array<T, Channels + 1> inks{};
    std::array<T, Channels> light{};
    for (int x = 0; x < width; ++x) {
        std::memcpy(inks.data(), cmyk + x * sizeof inks, sizeof inks);
        light.back() = inks.back();
        for (int c = 0; c < 3; ++c) light[c] = ((full - inks[c]) * (full - inks[3]) + full / 2) / full;
        std::memcpy(rgb + x * sizeof light, light.data(), sizeof light);
    }
}

}  // namespace

CmykConverter::CmykConverter(StoredHeader& header)
    : info_(header.info.image()),
      transform_(transform_to_srgb(header.metadata.colour.icc_profile, info_), cmsDeleteTransform) {
    header.metadata.colour = {};
    header.converted_from = "CMYK";
    header.notes.emplace_back(transform_ ? "its CMYK is converted to sRGB by its colour profile"
                                         : "its CMYK is converted to RGB without a colour profile");
}

void CmykConverter::to_rgb(std::span<const std::byte> cmyk, std::span<std::byte> rgb) const {
    if (transform_) return cmsDoTransform(transform_.get(), cmyk.data(), rgb.data(), info_.size.width);
    const bool alpha = has_alpha(info_.layout);
    const auto multiply = info_.depth == Depth::u8
                              ? (alpha ? multiply_inks<std::uint8_t, 4> : multiply_inks<std::uint8_t, 3>)
                              : (alpha ? multiply_inks<std::uint16_t, 4> : multiply_inks<std::uint16_t, 3>);
    multiply(cmyk.data(), rgb.data(), info_.size.width);
}

}  // namespace pixvet
