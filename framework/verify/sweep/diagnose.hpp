#pragma once

#include "verify/sweep/pattern.hpp"
#include "verify/sweep/trial.hpp"

namespace pixvet {

/// For a trial whose output `port` differs from its reference. Runs the same values on large, rich inputs, in
/// colour and in floats if the fault shows there. Gives nothing unless exactly one pattern accounts for it.
std::optional<Pattern> diagnose(Examiner& examiner, const Trial& trial, std::size_t port);

}  // namespace pixvet
