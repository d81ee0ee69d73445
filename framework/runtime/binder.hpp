#pragma once

#include "runtime/schedule.hpp"

namespace pixvet {

/// For a message about a pass that is no kernel.
std::string chain_name(const PassSettings& pass);

/// That of the first output, or of the first input if that output is a WriteOnlyArray.
Size plan_size(const Plan& plan, const FilterMembers& members);

/// Finds the arguments of one stage's launches, and gives them room.
class Binder {
public:
    /// `ports` has a place for each of the filter's. The fills that must come before a launch are
    /// added to the stage's steps. All that is referred to must outlive this.
    Binder(Runner& runner, MemoryPlan& memory, ScheduledStage& stage, const Plan& plan,
           std::map<const Port*, Place*> ports, bool marks_outputs);

    /// Throws RefusedError for data whose type or layout is not the kernel's. The checker finds the other
    /// mismatches.
    Launch bind(const PassSettings& pass, ReadyKernel& kernel);

    /// Adds the launch that bind() has last given to the stage's steps. Unless the filter is built in, an
    /// image that it is the first to write is cleared before it, if old pixels might show.
    void add(WrittenLaunch launch);

    /// The image at a label of a pass that is a chain. Throws RefusedError if there is none.
    Place& image_named(const std::string& name, const PassSettings& pass);

private:
    std::optional<PassValue> value_for(const std::string& name, const PassSettings& pass);
    Place* place_of(const PassValue& value);
    Storage buffer_for(const Place& place) const;
    Argument argument_for(const PassValue& value, const Parameter& parameter, ReadyKernel& kernel);
    Argument image_argument(const PassValue& value, const Parameter& parameter);
    Argument array_argument(Place& place, const Port& port, const Parameter& parameter);
    Argument buffer_argument(const detail::HostData& data, const Parameter& parameter,
                             std::optional<MemoryId>& memory);
    void check_type(const detail::HostData& data, const Parameter& parameter, ReadyKernel& kernel);

    Runner& runner_;
    MemoryPlan& memory_;
    ScheduledStage& stage_;
    const Plan& plan_;
    std::map<const Port*, Place*> ports_;
    bool marks_outputs_;
    std::vector<Place> temporaries_;
    std::vector<std::optional<MemoryId>> scratches_;
    // Of the pass at hand.
    bool is_packed_ = false;
    DeviceLimits limits_;
    std::vector<std::pair<MemoryId, Storage>> stale_;  // they hold whatever was there before
    std::vector<Diagnostic> faults_;
};

}  // namespace pixvet
