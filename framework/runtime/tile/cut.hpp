#pragma once

#include <set>

#include "runtime/chain_plan.hpp"

namespace pixvet {

/// Divides a plan's launches into a head, which runs tile by tile, and a tail, which then runs once on whole
/// images. Once a chain has shrunk its images, a halo of a few pixels stands for thousands of the input's
/// rows, which tiles of the output would have to hold.
struct Cut {
    /// All launches are in the head.
    explicit Cut(const ChainPlan& plan);

    /// With the longest tail whose images are much smaller than the chain's largest, and have at most `bytes`
    /// together. There may be none.
    Cut(const ChainPlan& plan, std::int64_t bytes);

    bool has_tail() const { return !whole.empty(); }

    std::size_t head = 0;  ///< the count of its launches
    /// What tiles are cut from: the images that the head leaves for the tail, or else the chain's outputs.
    std::vector<StoredImage> targets;
    std::set<std::size_t> whole;  ///< the numbers of the tail's images, with the targets and the outputs
};

}  // namespace pixvet
