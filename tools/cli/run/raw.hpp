#pragma once

#include "task.hpp"

namespace pixvet::cli {

/// `run --raw`: frames from the standard input to the standard output.
Status run_raw(const RunTask& task);

}  // namespace pixvet::cli
