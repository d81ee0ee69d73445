#pragma once

#include "check/proof/prover.hpp"
#include "check/summary.hpp"

namespace pixvet {

/// argument-mismatch, or a doubt, where a `restrict` pointer shares its memory with another argument.
std::vector<Diagnostic> check_restrict(const Summary& summary, const Prover& prover, const Launch& launch);

}  // namespace pixvet
