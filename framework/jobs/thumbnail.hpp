#pragma once

#include "jobs/output_file.hpp"
#include "jobs/task.hpp"

namespace pixvet {

/// Has the file decode its picture at a smaller size, if the chain begins by making a thumbnail of it and
/// every output loses more than that does. Returns the chain for the picture as the file now gives it.
Chain shrink_while_decoding(const RunTask& task, FileReader& file, const std::deque<OutputFile>& outputs);

}  // namespace pixvet
