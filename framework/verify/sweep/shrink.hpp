#pragma once

#include "verify/sweep/trial.hpp"

namespace pixvet {

struct Crop {
    int x = 0;
    int y = 0;
    Size size;
};

Image cropped(const Image& image, const Crop& kept);

struct FailedTrial {
    Trial trial;
    Failure failure;
};

/// Crops the inputs until no row or column can go without losing the fault. Where the fault stays, it also
/// takes the default path and work-groups, and 8 bits; for a NaN, floats.
FailedTrial shrink(Examiner& examiner, FailedTrial failed);

}  // namespace pixvet
