#pragma once

#include <mutex>
#include <pixvet/engine.hpp>

#include "runtime/schedule.hpp"

namespace pixvet {

/// What the copies of an Engine share.
struct detail::EngineState {
    EngineState(const DeviceInfo& device, const EngineOptions& options, _cl_command_queue* queue);

    static EngineState& of(const Engine& engine) { return *engine.state_; }

    std::mutex turn;  ///< is held by whoever uses the runner
    Runner runner;
    RunSettings settings;
};

}  // namespace pixvet
