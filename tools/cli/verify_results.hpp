#pragma once

#include "jobs/json.hpp"
#include "verify/sweep/finding.hpp"
#include "verify/sweep/saving.hpp"

namespace pixvet::cli {

struct ReportedFinding {
    SweepFinding finding;
    std::optional<SavedFailure> saved;
    std::string command;  ///< for a POSIX shell; it shows the fault again
};

/// What `verify` has to say of one filter.
struct Verification {
    FilterUse use;
    SweepResult sweep;
    std::vector<ReportedFinding> findings;
};

void print_text(const Verification& result);
Json json_of(const Verification& result);

}  // namespace pixvet::cli
