#pragma once

#include "compare/report/result.hpp"

namespace pixvet {

/// A line with its outcome and name, and indented ones with what there is to say.
std::string to_text(const CaseResult& result);

/// The same, without the metrics of a case that passed.
std::string brief_of(const CaseResult& result);

/// The counts, the device, and how to accept the changes.
std::string summary_of(const RunResult& run);

}  // namespace pixvet
