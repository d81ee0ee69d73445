#pragma once

#include <deque>

#include "jobs/job.hpp"
#include "jobs/output_file.hpp"

namespace pixvet {

/// Runs the chain on the file's current picture, and writes the page to the outputs that take it. `file` is
/// null if the chain has no input. `page` counts the pages that are filtered.
void run_page(BatchContext& context, const Job& job, JobLog& log, FileReader* file, const SideInputs& sides,
              std::size_t page, std::deque<OutputFile>& outputs);

}  // namespace pixvet
