#pragma once

#include "compare/report/result.hpp"
#include "compare/suite/suite.hpp"
#include "image/metadata.hpp"
#include "support/option_text.hpp"

namespace pixvet {

/// What a case's chain makes of one page of its input.
struct OutputPage {
    Raster raster;
    Metadata metadata;
};

/// Compares the pages with the case's reference file, by the thresholds of `images`, and leaves there what
/// the comparison is of. With `update`, it replaces a reference that is missing, damaged or fails, and throws
/// InputError if the new file would not pass either. Returns whether the case fails and an update would mend
/// that.
bool hold_to_file(const Case& test, const std::vector<OutputPage>& pages, bool update,
                  const ReadOptions& read, CaseResult& result, CaseImages& images);

}  // namespace pixvet
