#include "image/formats/tiff/lab.hpp"

#define CMS_NO_REGISTER_KEYWORD  // which C++ no longer has
#include <lcms2.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace pixvet {
namespace {

cmsHTRANSFORM xyz_to_srgb() {
    using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
    const Profile xyz(cmsCreateXYZProfile(), cmsCloseProfile);
    const Profile srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
    if (!xyz || !srgb) throw std::bad_alloc();
    return cmsCreateTransform(xyz.get(), TYPE_XYZ_DBL, srgb.get(), TYPE_RGB_DBL, INTENT_RELATIVE_COLORIMETRIC,
                              0);
}

cmsCIEXYZ white_of(const TiffFile& file) {
    const float* place = nullptr;
    if (TIFFGetField(file.get(), TIFFTAG_WHITEPOINT, &place) != 1 || place == nullptr ||
        !(place[0] > 0 && place[1] > 0 && place[0] + place[1] < 1))
        return *cmsD50_XYZ();
    return {place[0] / place[1], 1, (1 - place[0] - place[1]) / place[1]};
}

/// Integers have a sign for a* and b*, and 16 bits give those 8 binary places.
template <class T>
cmsCIELab lab_of(const T* samples) {
    if constexpr (std::is_integral_v<T>) {
        const auto axis = [](T code) {
            return static_cast<std::make_signed_t<T>>(code) / (sizeof(T) == 1 ? 1.0 : 256.0);
        };
        return {100.0 * samples[0] / std::numeric_limits<T>::max(), axis(samples[1]), axis(samples[2])};
    } else {
        return {samples[0], samples[1], samples[2]};
    }
}

template <class T>
T sample_of(double value) {
    if constexpr (std::is_integral_v<T>)
        return static_cast<T>(std::lround(std::clamp(value, 0.0, 1.0) * std::numeric_limits<T>::max()));
    else
        return static_cast<T>(value);
}

}  // namespace

LabColours::LabColours(const TiffFile& file, StoredHeader& header)
    : channels_(channel_count(header.info.layout())), transform_(xyz_to_srgb(), cmsDeleteTransform) {
    if (!transform_) throw std::bad_alloc();
    const cmsCIEXYZ white = white_of(file);
    white_ = {white.X, white.Y, white.Z};
    const std::array<cmsCIEXYZ, 3> units{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (std::size_t i = 0; i < 3; ++i) {
        cmsCIEXYZ seen{};
        if (cmsAdaptToIlluminant(&seen, &white, cmsD50_XYZ(), &units[i]) == 0)
            throw CodecError("its white point is no colour");
        adapted_[i] = {seen.X, seen.Y, seen.Z};
    }
    header.metadata.colour = {};
    header.converted_from = "Lab";
    header.notes.emplace_back("its Lab is converted to sRGB");
}

template <class T>
void LabColours::to_rgb(std::span<T> row) const {
    const cmsCIEXYZ white{white_[0], white_[1], white_[2]};
    std::vector<Colour> colours(row.size() / channels_);
    for (std::size_t x = 0; x < colours.size(); ++x) {
        const cmsCIELab lab = lab_of(&row[x * channels_]);
        cmsCIEXYZ own{};
        cmsLab2XYZ(&white, &own, &lab);
        for (std::size_t c = 0; c < 3; ++c)
            colours[x][c] = own.X * adapted_[0][c] + own.Y * adapted_[1][c] + own.Z * adapted_[2][c];
    }
    cmsDoTransform(transform_.get(), colours.data(), colours.data(), colours.size());
    for (std::size_t x = 0; x < colours.size(); ++x)
        for (std::size_t c = 0; c < 3; ++c) row[x * channels_ + c] = sample_of<T>(colours[x][c]);
}

template void LabColours::to_rgb(std::span<std::uint8_t>) const;
template void LabColours::to_rgb(std::span<std::uint16_t>) const;
template void LabColours::to_rgb(std::span<float>) const;

}  // namespace pixvet
