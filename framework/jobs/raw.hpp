#pragma once

#include "jobs/task.hpp"

namespace pixvet {

/// `run --raw`: frames from the standard input to the standard output.
Status run_raw(const RunTask& task);

}  // namespace pixvet
