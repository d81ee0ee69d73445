#pragma once

#include "check/rules/host_types.hpp"
#include "runtime/runner.hpp"

namespace pixvet {

/// The struct that the parameter is or points to, if any. The first time, it runs a kernel that has the
/// device's compiler report the layout.
std::optional<KernelStruct> probe_struct(Runner& runner, ReadyKernel& kernel, const Parameter& parameter);

}  // namespace pixvet
