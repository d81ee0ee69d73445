#pragma once

#include "runtime/fusion.hpp"

namespace pixvet {

/// A use of a filter whose launches all have a halo. For tiles they are planned again, for the size of a
/// region.
struct StencilUse {
    FilterUse use;
    Place input;
    Place output;
    std::size_t first = 0;  ///< of its launches, among all the chain's
    std::size_t count = 0;
};

/// A chain as it would run on a device with room for any image. Each launch is proven for the whole images,
/// and may be cut into tiles. Any thread may read it. It refers to itself, so it is neither moved nor copied.
struct ChainPlan {
    ChainPlan() = default;
    ChainPlan(const ChainPlan&) = delete;
    ChainPlan& operator=(const ChainPlan&) = delete;
    ~ChainPlan() = default;

    RunSettings settings;
    Schedule schedule;  ///< not placed in memory, so its ids are those of `memory`
    MemoryPlan memory;
    std::vector<StencilUse> stencils;
    LoweredLaunches lowered;
    FailureNotes failures;

    /// Far more than any one launch takes. It is infinite unless each is proven to end, and needs no guard.
    Seconds longest_launch{0};
};

/// `inputs` are in the order of inputs_of(). Throws RefusedError if a launch can be neither proven nor
/// guarded, and as call_filter() does. A kernel that is neither tuned nor lowered is not yet built.
std::shared_ptr<const ChainPlan> plan_chain(Runner& runner, const Chain& chain,
                                            const std::vector<ImageInfo>& inputs,
                                            const RunSettings& settings);

/// Builds a launch's kernel. Gives the launch smaller work-groups if the driver asks that of this kernel.
CheckedLaunch built(Runner& runner, const WrittenLaunch& launch, bool is_shifted);

/// The plan's schedule, placed in memory.
Schedule placed(const ChainPlan& plan);

/// Builds the kernels of such a schedule that are not yet built.
void build_kernels(Runner& runner, Schedule& schedule);

/// The launches for regions of `size`. Their temporaries are added to `memory`.
ScheduledStage plan_stencil(Runner& runner, StencilUse stencil, Size size, const RunSettings& settings,
                            MemoryPlan& memory);

}  // namespace pixvet
