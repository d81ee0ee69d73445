#pragma once

#include "verify/sweep/pattern.hpp"
#include "verify/sweep/shrink.hpp"
#include "verify/sweep/sweep.hpp"

namespace pixvet {

/// The failures of a sweep that have one kind of fault.
struct SweepFinding {
    FailedTrial smallest;
    std::optional<Pattern> pattern;
    std::int64_t runs = 0;
};

/// Shrinks and diagnoses one failure of each kind, in the order of Fault.
std::vector<SweepFinding> investigate(Runner& runner, const SweepResult& result);

}  // namespace pixvet
