#include "compare/metrics/thresholds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <pixvet/error.hpp>

namespace pixvet {

std::string ThresholdDescription::complaint(double number) const {
    if (std::isfinite(number) && number >= least && number <= most) return {};
    return std::isinf(most) ? fmt::format("takes a finite number of at least {}, and not {}", least, number)
                            : fmt::format("takes a number from {} to {}, and not {}", least, most, number);
}

std::span<const ThresholdDescription> all_thresholds() {
    static const std::array<ThresholdDescription, 9> limits{{
        {"max_diff", &Thresholds::max_diff, 0, HUGE_VAL,
         "Allow each channel this difference, in code values"},
        {"max_percent", &Thresholds::max_percent, 0, 100, "Allow this share of the pixels to differ by more"},
        {"min_psnr", &Thresholds::min_psnr, 0, HUGE_VAL, "Ask for this PSNR, in decibels"},
        {"min_ssim", &Thresholds::min_ssim, -1, 1, "Ask for this structural similarity"},
        {"max_delta_e", &Thresholds::max_delta_e, 0, HUGE_VAL, "Allow each pixel this CIEDE2000"},
        {"max_flip", &Thresholds::max_flip, 0, 1, "Allow this mean of FLIP"},
        {"max_relative", &Thresholds::max_relative, 0, HUGE_VAL,
         "Allow each channel this share of its expected value"},
        {"max_ulps", &Thresholds::max_ulps, 0, HUGE_VAL, "Allow each channel this many steps of its type"},
        {"max_edge_diff", &Thresholds::max_edge_diff, 0, 1,
         "Allow each channel this share of the contrast around it"},
    }};
    return limits;
}

bool has_limits(const Thresholds& thresholds) {
    return std::ranges::any_of(all_thresholds(), [&](const ThresholdDescription& limit) {
        return (thresholds.*limit.value).has_value();
    });
}

bool allows_any_float(const Thresholds& thresholds, SampleType type) {
    return is_float(type) && thresholds.max_diff >= 1.0;
}

std::string float_limit_warning(const Thresholds& thresholds) {
    return fmt::format(
        "floats are compared, where white is 1, so a difference of {} allows any picture from black to "
        "white; "
        "as many 8-bit steps are {:.2g}",
        *thresholds.max_diff, *thresholds.max_diff / 255);
}

std::string complaint_about(const Region& region) {
    if (region.x >= 0 && region.y >= 0 && region.width > 0 && region.height > 0) return {};
    return "an ignored region has an x and a y of at least 0, and a width and a height of at least 1";
}

void require_sense(const Thresholds& thresholds) {
    for (const ThresholdDescription& limit : all_thresholds()) {
        const std::optional<double>& value = thresholds.*limit.value;
        if (const std::string why = value ? limit.complaint(*value) : ""; !why.empty())
            throw InputError(fmt::format("{} {}", limit.name, why));
    }
    for (const Region& region : thresholds.ignore)
        if (const std::string why = complaint_about(region); !why.empty())
            throw InputError(fmt::format("the region {},{},{},{}: {}", region.x, region.y, region.width,
                                         region.height, why));
}

}  // namespace pixvet
