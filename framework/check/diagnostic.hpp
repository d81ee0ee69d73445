#pragma once

#include <pixvet/diagnostic.hpp>

namespace pixvet {

/// Whether two have the same file, line and column.
bool is_same_place(const Location& one, const Location& other);

/// Whether a runtime guard can catch the fault.
bool is_guardable(Rule rule);

/// What the checker found in one launch of one kernel, or in all that meet its assumptions.
struct Report {
    std::string kernel;
    std::vector<Diagnostic> diagnostics;
    std::vector<std::string> assumptions;
    RangeNeed needs = RangeNeed::as_given;
    std::vector<std::string> requirements;  ///< that were derived, each as a contract would state it

    bool has(Rule rule) const;
    /// An error that is suppressed makes it `unproven`.
    Verdict verdict() const;
};

}  // namespace pixvet
