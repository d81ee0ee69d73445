#pragma once

#include "tile/cutter.hpp"

namespace pixvet {

/// What a device can hold.
struct Capacity {
    Size image_size;
    std::int64_t allocation_bytes = 0;
    std::int64_t memory_bytes = 0;
};

/// The part of each image that is on the device. A window has one size for all tiles, so that it is allocated
/// once, and lies inside its image, so that a sampler finds an edge where the image has one.
class WindowLayout {
public:
    /// The windows start as small as they can be.
    WindowLayout(const WholePlan& plan, const Cutter& cutter);

    /// Makes them large enough for the cut.
    void hold(const Cut& cut);
    void hold_whole_images();

    /// `image` is a number of the plan.
    Size size(std::size_t image) const { return frames_[leaders_[image]].size; }

    /// By image, for a cut that they hold.
    std::vector<Window> place(const Cut& cut) const;

    /// On the device, if no memory were reused.
    std::int64_t bytes() const;

    /// What the device cannot hold, as a clause. Empty if they fit.
    std::string excess(const Capacity& capacity) const;

private:
    struct Frame {
        Size whole;
        Size step{1, 1};  ///< its corner is at a multiple of this
        Size size{1, 1};
    };

    /// By leader.
    std::vector<Window> extents(const Cut& cut) const;
    void grow(std::size_t leader, Size size);
    void find_storage(const WholePlan& plan, const Cutter& cutter);

    std::vector<std::size_t> leaders_;                     // images with the same one have the same window
    std::vector<Frame> frames_;                            // by leader
    std::vector<std::pair<std::size_t, Storage>> stored_;  // each with the image whose window it has
};

}  // namespace pixvet
