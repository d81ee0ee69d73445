#pragma once

#include "compare/metrics/pair.hpp"

namespace pixvet {

struct Tally {
    Metrics metrics;                     ///< without SSIM and CIEDE2000
    std::int64_t pixels_not_finite = 0;  ///< in one image, and unlike the other's
    std::int64_t alpha_beyond = 0;       ///< pixels whose alpha differs by more than is allowed
    std::vector<int> bands_beyond;       ///< likewise the bands of any pixel, counted from 1
};

/// `allowed` is in code values.
Tally tally_differences(const ImagePair& pair, double allowed);

}  // namespace pixvet
