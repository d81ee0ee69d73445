#pragma once

#include "jobs/options.hpp"
#include "jobs/status.hpp"
#include "runtime/runner.hpp"

namespace pixvet {

/// Has a crash of the devices' drivers end the process with a message and status 3.
void report_crashes(const std::vector<DeviceInfo>& devices);

/// Applies --timeout too.
void supervise(Runner& runner, const CommonOptions& options);

}  // namespace pixvet
