#pragma once

#include <pixvet/plan.hpp>

namespace pixvet::operations {

/// One axis of a resampling as two steps: short runs of each result's taps are summed, and then those parts
/// are added. The parts are in the source's order and evenly spread, so a tile of them reads little of it.
struct PartialSums {
    /// A part begins about every `spacing` of the `sources` places, unless the results are closer than that.
    PartialSums(const Taps& whole, int sources, int spacing);

    Taps taps;               ///< whose results are the parts
    int count = 1;           ///< of parts in each result
    std::vector<int> parts;  ///< the first of each result, then the second, and so on
};

}  // namespace pixvet::operations
