#pragma once

#include <vector>

namespace pixvet::filters {

/// A weighted sum along each row, and then one down each column.
struct Separable {
    /// `magnitude` is the hypotenuse of the sum and of the one with `across` and `down` exchanged.
    enum Result { sum, absolute, magnitude };

    /// Odd counts of weights, from the left and from the top. The middle one is the pixel's own.
    std::vector<float> across;
    std::vector<float> down;
    Result result = sum;
    /// Whether the fourth channel is copied. It must be for RGB, unless the filter is_average().
    bool keeps_alpha = false;
    /// Whether colours count by the fourth channel, which is straight alpha.
    bool weighs = false;

    /// Whether this is a plain sum whose weights are symmetric, are not negative and add up to 1 on each
    /// axis. Then no result needs saturating.
    bool is_average() const;
};

/// Each channel's least or greatest value in a rectangle. An even side has its extra pixel before the centre.
struct Morphology {
    int width = 1;
    int height = 1;
    bool greatest = false;
};

/// Each channel's median in a square with an odd side.
struct SquareMedian {
    int side = 1;
};

}  // namespace pixvet::filters
