#pragma once

#include "check/proof/prover.hpp"
#include "check/summary.hpp"

namespace pixvet {

/// endless-loop. It tries the work-items at the corners of those that enter a loop, so silence is no proof.
void find_endless_loops(const Summary& summary, const Prover& prover, const Launch& launch,
                        std::vector<Diagnostic>& found);

}  // namespace pixvet
