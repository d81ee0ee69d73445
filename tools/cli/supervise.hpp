#pragma once

#include "commands.hpp"
#include "run/runner.hpp"

namespace pixvet::cli {

/// Has a crash of the devices' drivers end the process with a message and status 3.
void report_crashes(const std::vector<DeviceInfo>& devices);

/// Applies --timeout too.
void supervise(Runner& runner, const Common& options);

}  // namespace pixvet::cli
