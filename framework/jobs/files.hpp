#pragma once

#include "jobs/task.hpp"

namespace pixvet {

/// `run` for image files, one or many.
Status run_files(const RunTask& task);

}  // namespace pixvet
