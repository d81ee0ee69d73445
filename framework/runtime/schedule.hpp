#pragma once

#include <pixvet/plan.hpp>
#include <variant>
#include <vector>

#include "graph/chain.hpp"
#include "runtime/memory_plan.hpp"
#include "runtime/range_choice.hpp"
#include "runtime/runner.hpp"

namespace pixvet {

struct RunSettings {
    bool optimize = true;  ///< allows tuned kernels, lowering and fusion
    /// No stage is fused into a later one, so that each has its outputs. The pixels are the same.
    bool keeps_stages = false;
    /// In place of the usual work-group size, and of the one that a pass prefers unless its kernel shares
    /// work within its groups.
    std::optional<Size> group;
    /// Each output and temporary is filled with Pipeline::set_marker()'s value before it is first written.
    bool marks_outputs = false;
    /// For tests: a run fails if a lowered kernel's clamp moves an access that the kernel as written makes.
    bool audits_clamps = false;
    /// The plan may run just once. Small images are then copied, which is quicker than a proof for their own
    /// memory.
    bool may_run_once = false;
};

/// A copy of an image into another kind of storage.
struct Conversion {
    MemoryId from = 0;
    MemoryId to = 0;
};

/// Sets all of an image or a buffer to zero, or an image to the marker.
struct Fill {
    MemoryId memory = 0;
    bool with_marker = false;
};

using Step = std::variant<Conversion, Fill, CheckedLaunch>;

/// A launch that a filter has planned, and what became of it.
struct WrittenLaunch {
    /// One that is `fused` has no step: a later one that is lowered does its work.
    enum Fate { as_written, lowered, fused };

    CheckedLaunch checked;
    WantedRange range;
    std::optional<Halo> halo;             ///< if it is one of a StencilUse's
    std::shared_ptr<const Source> tuned;  ///< if its kernel is, for which a plain one could stand in
    std::optional<ImageInfo> window;      ///< if it can be a stage among rings: its input and its output
    Fate fate = as_written;
    std::string obstacle;  ///< why it is not lowered, if the run is optimised
};

struct StoredImage {
    static constexpr MemoryId nowhere = -1;  ///< the memory of one that is fused away

    std::string label;
    ImageInfo info;
    MemoryId memory = 0;
};

struct ScheduledStage {
    FilterUse use;
    Stage stage;
    std::vector<Step> steps;
    std::vector<WrittenLaunch> launches;  ///< in the order of the steps
    std::vector<StoredImage> outputs;     ///< by port. A later stage may reuse their memory
    /// Why an optimised kernel that it should have had is not there, as OptimiserFailures gives it.
    std::vector<std::string> failures;
};

/// All that a chain does for one kind of input, with every launch checked and nothing yet allocated.
struct Schedule {
    std::vector<Allocation> memory;  ///< by MemoryId
    /// By the ids in the launches, which are those of a MemoryPlan.
    std::vector<MemoryId> allocation_of;
    std::vector<StoredImage> inputs;     ///< in the order of inputs_of(); never overwritten
    std::vector<StoredImage> outputs;    ///< in the order of outputs_of()
    std::vector<ScheduledStage> stages;  ///< the chain's uses, and the conversions that they need
};

/// For whole images, whether or not they fit the device. Throws as plan_chain() does.
Schedule make_schedule(Runner& runner, const Chain& chain, const std::vector<ImageInfo>& inputs,
                       const RunSettings& settings);

}  // namespace pixvet
