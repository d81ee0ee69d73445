#pragma once

#include "compare/metrics/pair.hpp"

namespace pixvet {

/// For images. The mean, over all channels, of the structural similarity in each 7x7 window that lies inside
/// the image, with uniform weights and sample variances. A side below 7 shrinks the window. Windows are left
/// out whose centre is ignored, unless all are, and those that hold a NaN or an infinity.
double mean_ssim(const ImagePair& pair);

}  // namespace pixvet
