#pragma once

#include "compare/report/result.hpp"
#include "compare/suite/suite.hpp"
#include "image/file_options.hpp"

namespace pixvet {

/// Compares `images.actual` with the case's reference file. With `update`, it replaces one that is missing,
/// damaged or fails, and throws InputError if the new file would not pass either. Returns whether the case
/// fails and an update would mend that.
bool hold_to_file(const Case& test, bool update, const ReadOptions& read, CaseResult& result,
                  CaseImages& images);

}  // namespace pixvet
