#pragma once

#include <pixvet/plan.hpp>

namespace pixvet::filters {

/// On each axis: the weights, their products, and an addition for each tap but the first. Alpha adds a
/// product, a reciprocal of 2.5 ulps, and another product.
inline Tolerance resampling_tolerance(const ImageInfo& source, const Taps& across, const Taps& down) {
    return roundings(across.gain * down.gain *
                     (across.count + down.count + 2 + (has_alpha(source, Alpha::straight) ? 7 : 0)));
}

}  // namespace pixvet::filters
