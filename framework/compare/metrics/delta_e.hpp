#pragma once

#include "compare/metrics/pair.hpp"

namespace pixvet {

struct Lab {
    double l = 0;
    double a = 0;
    double b = 0;
};

/// With all three parametric factors at 1.
double ciede2000(const Lab& one, const Lab& other);

struct DeltaE {
    double most = 0;
    double mean = 0;
};

/// For images. Takes colours as sRGB, whatever their depth, and does not look at alpha.
DeltaE colour_differences(const ImagePair& pair);

}  // namespace pixvet
