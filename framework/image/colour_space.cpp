#include "image/colour_space.hpp"

#define CMS_NO_REGISTER_KEYWORD  // which C++ no longer has
#include <fmt/format.h>
#include <lcms2.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "image/cicp.hpp"
#include "image/convert.hpp"
#include "image/rows.hpp"

namespace pixvet {
namespace {

using IccProfile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
using ToneCurve = std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)>;

constexpr std::array<std::uint8_t, 4> srgb_code_points{1, 13, 0, 1};

/// Programs that cannot say sRGB say this gamma and these primaries, and browsers show it as sRGB.
bool stands_for_srgb(const ColourSpace& space) {
    if (space.cicp && is_known(*space.cicp)) return space.cicp == srgb_code_points;
    if (!space.icc_profile.empty()) return false;
    const auto near = [](double a, double b) { return std::abs(a - b) < 0.001; };
    return space.srgb_intent ||
           (near(space.gamma.value_or(1 / 2.2), 1 / 2.2) &&
            std::ranges::equal(space.chromaticities.value_or(srgb_primaries), srgb_primaries, near));
}

bool is_said_by_profile(const ColourSpace& space) {
    return !space.icc_profile.empty() && !(space.cicp && is_known(*space.cicp));
}

ToneCurve curve_of(const ColourSpace& space) {
    const auto owned = [](cmsToneCurve* curve) { return ToneCurve(curve, cmsFreeToneCurve); };
    const bool has_code_points = space.cicp && is_known(*space.cicp);
    if (!has_code_points && space.gamma && !stands_for_srgb(space))
        return owned(cmsBuildGamma(nullptr, 1 / *space.gamma));
    const std::array<std::uint8_t, 4> points = has_code_points ? *space.cicp : srgb_code_points;
    if (const auto parameters = parametric_transfer(points))
        return owned(cmsBuildParametricToneCurve(nullptr, 4, parameters->data()));
    std::vector<cmsUInt16Number> table(4096);
    for (std::size_t i = 0; i < table.size(); ++i)
        table[i] = std::lround(65535 * std::clamp(light_of(points, i / (table.size() - 1.0)), 0.0, 1.0));
    return owned(cmsBuildTabulatedToneCurve16(nullptr, table.size(), table.data()));
}

/// Null for values that give no colours.
IccProfile profile_of(const std::array<double, 8>& xy, cmsToneCurve* curve, bool is_colour) {
    const cmsCIExyY white{xy[0], xy[1], 1};
    const cmsCIExyYTRIPLE primaries{{xy[2], xy[3], 1}, {xy[4], xy[5], 1}, {xy[6], xy[7], 1}};
    if (curve == nullptr || !(white.y > 0)) return {nullptr, cmsCloseProfile};
    const std::array curves{curve, curve, curve};
    return {is_colour ? cmsCreateRGBProfile(&white, &primaries, curves.data())
                      : cmsCreateGrayProfile(cmsD50_xyY(), curve),
            cmsCloseProfile};
}

IccProfile made_profile(const ColourSpace& space, bool is_colour) {
    const std::array<double, 8> xy = space.cicp && is_known(*space.cicp) ? primaries_of(*space.cicp)
                                     : stands_for_srgb(space)            ? srgb_primaries
                                                              : space.chromaticities.value_or(srgb_primaries);
    return profile_of(xy, curve_of(space).get(), is_colour);
}

IccProfile opened_profile(ColourSpace space, Layout layout) {
    if (!space.icc_profile.empty() && !profile_fits(space.icc_profile, layout))
        space.icc_profile = profile_with_curve_of(space.icc_profile, layout).value_or("");
    if (!is_said_by_profile(space)) return made_profile(space, has_colour(layout));
    return {cmsOpenProfileFromMem(space.icc_profile.data(), space.icc_profile.size()), cmsCloseProfile};
}

std::string saved_profile(const IccProfile& profile, const std::string& name) {
    const std::unique_ptr<cmsMLU, decltype(&cmsMLUfree)> text(cmsMLUalloc(nullptr, 1), cmsMLUfree);
    cmsUInt32Number length = 0;
    if (!profile || !text || cmsMLUsetASCII(text.get(), "en", "US", name.c_str()) == 0 ||
        cmsWriteTag(profile.get(), cmsSigProfileDescriptionTag, text.get()) == 0 ||
        cmsSaveProfileToMem(profile.get(), nullptr, &length) == 0)
        return {};
    std::string bytes(length, '\0');
    if (cmsSaveProfileToMem(profile.get(), bytes.data(), &length) == 0) return {};
    constexpr std::size_t date_offset = 24;  // ICC.1, section 7.2.8
    return bytes.replace(date_offset, 12, std::string("\x07\xD0\0\1\0\1\0\0\0\0\0\0", 12));
}

Layout described_layout(const ColourSpace& space) {
    return profile_space(space.icc_profile) == "gray" ? Layout::gray : Layout::rgb;
}

/// Not so for inks, a damaged profile, or code points that are reserved.
bool has_known_meaning(const ColourSpace& space) {
    return (!space.cicp || is_known(*space.cicp)) &&
           (space.icc_profile.empty() || profile_fits(space.icc_profile, described_layout(space)));
}

/// The colours of a ramp of grays, or of a grid of RGB values. None if the profile is damaged.
std::vector<cmsCIELab> sampled_colours(const ColourSpace& space, bool grays_only) {
    const Layout layout = described_layout(space);
    const IccProfile profile = opened_profile(space, layout);
    const IccProfile lab(cmsCreateLab4Profile(nullptr), cmsCloseProfile);
    if (!profile || !lab) return {};
    const std::unique_ptr<void, decltype(&cmsDeleteTransform)> transform(
        cmsCreateTransform(profile.get(), has_colour(layout) ? TYPE_RGB_FLT : TYPE_GRAY_FLT, lab.get(),
                           TYPE_Lab_DBL, INTENT_RELATIVE_COLORIMETRIC, 0),
        cmsDeleteTransform);
    if (!transform) return {};
    std::vector<float> values;
    for (int level = 0; level < 256; ++level)
        values.insert(values.end(), channel_count(layout), static_cast<float>(level) / 255);
    constexpr int steps = 9;
    for (int i = 0; !grays_only && i < steps * steps * steps; ++i)
        for (const int step : {i % steps, i / steps % steps, i / steps / steps})
            values.push_back(static_cast<float>(step) / (steps - 1));
    std::vector<cmsCIELab> colours(values.size() / channel_count(layout));
    cmsDoTransform(transform.get(), values.data(), colours.data(), colours.size());
    return colours;
}

}  // namespace

std::optional<std::string> profile_space(std::string_view profile) {
    // ICC.1, section 7.2
    constexpr std::size_t header_bytes = 128;
    if (profile.size() < header_bytes || profile.size() > max_profile_bytes ||
        profile.substr(36, 4) != "acsp")
        return std::nullopt;
    const std::string_view space = profile.substr(16, 4);
    if (space == "GRAY") return "gray";
    if (space == "RGB ") return "RGB";
    return space == "CMYK" ? "CMYK" : "other";
}

bool profile_fits(std::string_view profile, Layout layout) {
    return profile_space(profile) == (has_colour(layout) ? "RGB" : "gray");
}

const ColourSpace& adobe_rgb() {
    static const ColourSpace space{
        .icc_profile = saved_profile(
            made_profile({.gamma = 256.0 / 563,
                          .chromaticities = {{0.3127, 0.3290, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06}}},
                         true),
            "Compatible with Adobe RGB (1998)")};
    return space;
}

std::string profile_for(const ColourSpace& space, Layout layout) {
    // A profile beside code points is there for readers that know only profiles.
    if (profile_fits(space.icc_profile, layout)) return space.icc_profile;
    ColourSpace rest = space;
    rest.icc_profile.clear();
    return stands_for_srgb(rest) ? ""
                                 : saved_profile(made_profile(rest, has_colour(layout)), to_string(rest));
}

std::optional<std::string> profile_with_curve_of(const std::string& profile, Layout layout) {
    const IccProfile own(cmsOpenProfileFromMem(profile.data(), profile.size()), cmsCloseProfile);
    auto* const curve = static_cast<cmsToneCurve*>(
        own ? cmsReadTag(own.get(), has_colour(layout) ? cmsSigGrayTRCTag : cmsSigGreenTRCTag) : nullptr);
    if (curve == nullptr) return std::nullopt;
    const ColourSpace space{.icc_profile = profile};
    if (is_same_space(space, {}, Layout::gray)) return "";
    return saved_profile(profile_of(srgb_primaries, curve, has_colour(layout)),
                         "The curve of " + to_string(space));
}

bool is_same_space(const ColourSpace& one, const ColourSpace& other, Layout layout) {
    if (one == other) return true;
    if (!has_known_meaning(one) || !has_known_meaning(other)) return false;
    if (stands_for_srgb(one) && stands_for_srgb(other)) return true;
    const bool grays_only =
        !has_colour(layout) || !has_colour(described_layout(one)) || !has_colour(described_layout(other));
    const std::vector<cmsCIELab> colours = sampled_colours(one, grays_only);
    // Profiles of one space round its matrix differently. This is a quarter of what an eye can tell.
    constexpr double most_delta_e = 0.25;
    return !colours.empty() &&
           std::ranges::equal(colours, sampled_colours(other, grays_only),
                              [](const auto& a, const auto& b) { return cmsDeltaE(&a, &b) <= most_delta_e; });
}

std::string to_string(const ColourSpace& space) {
    if (space.empty()) return "no profile";
    if (is_said_by_profile(space)) {
        if (!profile_space(space.icc_profile)) return "a profile that is not valid";
        const IccProfile profile(cmsOpenProfileFromMem(space.icc_profile.data(), space.icc_profile.size()),
                                 cmsCloseProfile);
        std::array<char, 80> name{};
        if (profile) cmsGetProfileInfoASCII(profile.get(), cmsInfoDescription, "en", "US", name.data(), 79);
        return name[0] == '\0' ? "a profile with no name" : fmt::format("the profile '{}'", name.data());
    }
    if (space.cicp) return fmt::format("cICP {}", fmt::join(*space.cicp, "/"));
    if (space.srgb_intent) return "sRGB";
    std::string gamma = space.gamma ? fmt::format("gamma {}", *space.gamma) : "sRGB's curve";
    if (!space.chromaticities) return gamma;
    return fmt::format("{} with the chromaticities {:.4g}", gamma, fmt::join(*space.chromaticities, " "));
}

ColourConverter::ColourConverter(const ImageInfo& info, const ColourSpace& from, const ColourSpace& to)
    : info_(info) {
    const IccProfile source = opened_profile(from, info.layout);
    const IccProfile target = opened_profile(to, info.layout);
    const bool alpha = has_alpha(info.layout);
    const cmsUInt32Number format = (has_colour(info.layout) ? COLORSPACE_SH(PT_RGB) | CHANNELS_SH(3)
                                                            : COLORSPACE_SH(PT_GRAY) | CHANNELS_SH(1)) |
                                   BYTES_SH(channel_bytes(info.depth)) |
                                   FLOAT_SH(info.depth == Depth::f32 ? 1 : 0) | EXTRA_SH(alpha ? 1 : 0);
    // Its shortcuts are exact enough only for 8-bit RGB.
    const bool is_quick = info.depth == Depth::u8 && has_colour(info.layout);
    void* const transform =
        source && target && has_known_meaning(from) && has_known_meaning(to)
            ? cmsCreateTransform(source.get(), format, target.get(), format, INTENT_RELATIVE_COLORIMETRIC,
                                 cmsFLAGS_NOCACHE | (is_quick ? 0 : cmsFLAGS_NOOPTIMIZE))
            : nullptr;
    if (transform == nullptr)
        throw CodecError(
            fmt::format("its colours cannot be converted from {} to {}", to_string(from), to_string(to)));
    transform_.reset(transform, cmsDeleteTransform);
}

void ColourConverter::convert(std::span<std::byte> rows) const {
    ImageInfo straight = info_;
    if (info_.alpha == Alpha::premultiplied) straight.alpha = Alpha::straight;
    for (; !rows.empty(); rows = rows.subspan(info_.row_bytes())) {
        const std::span<std::byte> row = rows.first(info_.row_bytes());
        if (straight != info_) convert_row(info_, row, straight, row);
        cmsDoTransform(transform_.get(), row.data(), row.data(), info_.size.width);  // which skips alpha
        if (straight != info_) convert_row(straight, row, info_, row);
    }
}

}  // namespace pixvet
