#pragma once

#include <mutex>
#include <pixvet/engine.hpp>

#include "runtime/api/lane.hpp"
#include "runtime/schedule.hpp"

namespace pixvet {

/// What the copies of an Engine share.
struct detail::EngineState {
    EngineState(const DeviceInfo& device, const EngineOptions& options, _cl_command_queue* queue);

    static EngineState& of(const Engine& engine) { return *engine.state_; }

    /// The least busy of the first `count` lanes, which it starts if need be. Any thread may call it.
    std::pair<int, Lane&> choose_lane(int count);

    std::mutex turn;  ///< is held by whoever uses the runner
    Runner runner;
    RunSettings settings;

private:
    std::mutex starting_;
    std::deque<Lane> lanes_;
};

}  // namespace pixvet
