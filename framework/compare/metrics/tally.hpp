#pragma once

#include "compare/metrics/pair.hpp"

namespace pixvet {

struct Tally {
    Metrics metrics;                     ///< without SSIM and CIEDE2000
    std::int64_t pixels_not_finite = 0;  ///< in one image, and unlike the other's
    std::int64_t alpha_beyond = 0;       ///< pixels whose alpha differs by more than is allowed
    /// With the expected image's peak alone, which one wild value in the actual image cannot raise.
    double psnr_of_expected = 0;
};

/// `allowed` is in code values.
Tally tally_differences(const ImagePair& pair, double allowed);

}  // namespace pixvet
