#pragma once

#include "check/groups/group_terms.hpp"
#include "check/proof/prover.hpp"
#include "check/summary.hpp"

namespace pixvet {

/// uninitialized-value, for private arrays and local memory. It runs the groups at the corners of the range,
/// and reports only bytes that nothing can have set, so silence is no proof.
std::vector<Diagnostic> find_unset_memory(const Summary& summary, const GroupTerms& group,
                                          const Prover& prover, const Launch& launch);

}  // namespace pixvet
