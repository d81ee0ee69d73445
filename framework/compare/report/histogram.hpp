#pragma once

#include "compare/metrics/pair.hpp"

namespace pixvet {

/// The pixels whose difference is at most `top`, and more than the `top` of the bin before.
struct Bin {
    double top = 0;
    std::int64_t pixels = 0;
};

/// Of the pixels that differ. Small whole differences get a bin each; otherwise the bins double, with one
/// more edge at `allowed`, so that no bin is on both sides of it. NaNs and infinities come last, at infinity.
std::vector<Bin> histogram_of(const ImagePair& pair, double allowed);

}  // namespace pixvet
