#pragma once

#include <memory>

#include "jobs/batch/journal.hpp"
#include "jobs/task.hpp"

namespace pixvet {

/// The journal for all that decides the task's outputs, but for each job's input and for the device.
std::unique_ptr<Journal> journal_for(const RunTask& task);

}  // namespace pixvet
