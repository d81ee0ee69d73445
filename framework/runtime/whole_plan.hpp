#pragma once

#include "runtime/fusion.hpp"

namespace pixvet {

/// A use of a filter whose tuned launches are as graph/stencil.hpp says. Its plain ones stand in for them.
struct StencilUse {
    FilterUse use;
    Place input;
    Place output;
    std::vector<ImageInfo> temporaries;  ///< of the tuned launches
    std::size_t first = 0;               ///< of the plain ones, among all the chain's
    std::size_t count = 0;
};

/// A chain as it would run on a device with room for any image. Each launch is proven for the whole images,
/// and is there to be cut into tiles. It refers to itself, so it can be moved but not copied.
struct WholePlan {
    WholePlan() = default;
    WholePlan(WholePlan&&) = default;
    WholePlan& operator=(WholePlan&&) = default;
    ~WholePlan() = default;

    /// `launch` is a place among all the chain's.
    bool stands_in(std::size_t launch) const {
        return std::ranges::any_of(stencils, [&](const StencilUse& one) {
            return launch >= one.first && launch < one.first + one.count;
        });
    }

    Schedule schedule;  ///< not placed in memory, so its ids are those of `memory`
    MemoryPlan memory;
    std::vector<StencilUse> stencils;
    LoweredLaunches lowered;
};

/// Throws as make_schedule() does. It builds the shifted form of each kernel that is not lowered.
WholePlan plan_whole(Runner& runner, const Chain& chain, const std::vector<ImageInfo>& inputs,
                     const RunSettings& settings);

/// The tuned launches for regions of `size`. Their temporaries are added to `memory`.
ScheduledStage plan_stencil(Runner& runner, StencilUse stencil, Size size, const RunSettings& settings,
                            MemoryPlan& memory);

}  // namespace pixvet
