#pragma once

#include <pixvet/jobs.hpp>

namespace pixvet {

/// Throws InputError for a number that is out of its range, or a format that is not written.
void require_sense(const RunOptions& options);

}  // namespace pixvet
