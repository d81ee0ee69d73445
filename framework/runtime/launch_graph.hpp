#pragma once

#include <deque>
#include <map>

#include "check/footprint.hpp"
#include "runtime/lowered_launch.hpp"
#include "runtime/schedule.hpp"

namespace pixvet {

/// A launch of a chain, with those that are fused into it.
struct LaunchNode {
    ScheduledStage* stage = nullptr;
    WrittenLaunch* written = nullptr;
    Part part;
    std::vector<MemoryUse> uses;
    std::size_t order = 0;
    std::vector<LaunchNode*> members;  ///< in their order, itself last; none once it is another's
    int operations = 0;                ///< of all the members
    bool is_pointwise = true;          ///< each member reads just its own pixel
    std::vector<Ring> rings;
    std::optional<CheckedLaunch> lowered;

    bool is_lowerable() const { return part.survey.obstacle.empty(); }
    bool can_be_stage() const { return is_lowerable() || part.window; }
    /// Of the pixels that it reads of an image: an estimate, which is 0 for just its own.
    int taps(std::size_t image) const;
    /// Nothing unless it reads the image only near its own pixel. This is proven.
    std::optional<Margins> halo(std::size_t image);
    /// Of its first output.
    Size size() const;

    std::optional<Footprints> footprints;
    std::map<std::size_t, std::optional<Margins>> halos;
};

/// A chain's launches, and which of them use each image and buffer.
struct LaunchGraph {
    struct Traffic {
        std::vector<LaunchNode*> writers;
        std::vector<LaunchNode*> readers;
        bool is_kept = false;                ///< it must be in memory
        std::optional<ImageArgument> image;  ///< if some launch takes it as one
    };

    /// Whether the writer can run within a later launch, which stores none of its images, to the same effect.
    /// Only `readers` may read them.
    bool can_fuse(const LaunchNode& writer, const LaunchNode& into, const std::vector<LaunchNode*>& readers);

    std::deque<LaunchNode> nodes;
    std::map<std::size_t, Traffic> traffic;  ///< by number
};

}  // namespace pixvet
