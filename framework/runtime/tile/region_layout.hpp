#pragma once

#include "runtime/tile/bounds_inference.hpp"
#include "runtime/tile/capacity.hpp"

namespace pixvet {

/// The part of each image that is on the device. A region has one size for all tiles, so that it is allocated
/// once, and lies inside its image, so that a sampler finds an edge where the image has one.
class RegionLayout {
public:
    /// The regions start as small as they can be.
    RegionLayout(const ChainPlan& plan, const BoundsInference& inference);

    /// Makes them large enough for the bounds.
    void hold(const TileBounds& bounds);
    void hold_whole_images();

    /// `image` is a number of the plan.
    Size size(std::size_t image) const { return shapes_[leaders_[image]].size; }

    /// By image, for bounds that they hold.
    std::vector<Rect> place(const TileBounds& bounds) const;

    /// On the device, if no memory were reused.
    std::int64_t bytes() const;
    /// Without the images that are whole for the cut's tail.
    std::int64_t head_bytes() const;

    /// What the device cannot hold, as a clause. Empty if they fit.
    std::string excess(const Capacity& capacity) const;

private:
    struct Shape {
        Size whole;
        Size step{1, 1};  ///< its corner is at a multiple of this
        Size size{1, 1};
        bool is_for_tail = false;
    };

    /// By leader.
    std::vector<Rect> extents(const TileBounds& bounds) const;
    void grow(std::size_t leader, Size size);
    void find_storage(const ChainPlan& plan);

    std::vector<std::size_t> leaders_;                     // images with the same one have the same region
    std::vector<Shape> shapes_;                            // by leader
    std::vector<std::pair<std::size_t, Storage>> stored_;  // each with the image whose region it has
};

}  // namespace pixvet
