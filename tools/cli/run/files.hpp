#pragma once

#include "task.hpp"

namespace pixvet::cli {

/// `run` for image files, one or many.
Status run_files(const RunTask& task);

}  // namespace pixvet::cli
