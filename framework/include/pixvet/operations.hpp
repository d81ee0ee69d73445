#pragma once

#include <array>
#include <functional>
#include <pixvet/export.hpp>
#include <vector>

// What a plan can declare in place of a kernel. The runner picks the fastest code that it has for each.

namespace pixvet {

/// A weighted sum along each row, and then one down each column. Straight alpha weighs the colours of a plain
/// `sum`.
struct PIXVET_API WindowSum {
    /// `magnitude` is the hypotenuse of the sum and of the one with `across` and `down` exchanged.
    enum Result { sum, absolute, magnitude };

    /// From the left and from the top: 1 to 1023 for a plain sum, and else up to 31. An even count has its
    /// extra pixel before the centre.
    std::vector<float> across;
    std::vector<float> down;
    Result result = sum;
    bool keeps_alpha = false;  ///< the last channel of an image with alpha is copied

    /// Whether this is a plain sum whose weights are symmetric, are not negative and add up to 1 on each
    /// axis.
    bool is_average() const;
};

/// Each channel's least or greatest value in a rectangle, whose sides are from 1 to 255. An even side has its
/// extra pixel before the centre.
struct WindowExtreme {
    int width = 1;
    int height = 1;
    bool greatest = false;
};

/// Each channel's median in a square, whose side is odd and from 1 to 31.
struct WindowMedian {
    int side = 1;
};

/// How each place on one axis of a resampled image weighs the source's.
class PIXVET_API Taps {
public:
    /// `add(place, weight)`, for a place inside the source, which may come several times.
    using Add = std::function<void(int, double)>;

    Taps() = default;

    /// Calls `describe` for each of the result's places, and makes the weights of each add up to 1.
    Taps(int results, const std::function<void(int result, const Add& add)>& describe);

    int count = 1;    ///< of the source's places for each; a few may have no weight
    double gain = 1;  ///< the largest sum of the weights' magnitudes
    std::vector<int> first;
    std::vector<float> weights;  ///< the first of each result, then the second, and so on
};

/// Exchanges the axes if it `transposes`, and then mirrors the source's columns or rows.
struct Flips {
    bool transposes = false;
    bool mirrors_x = false;
    bool mirrors_y = false;
};

/// The `totals` of <pixvet/weighed_sum.h>: the sum of the weights, and that of their magnitudes.
PIXVET_API std::array<float, 2> totals_of(const std::vector<float>& weights);

}  // namespace pixvet
