#pragma once

#include "check/groups/group_terms.hpp"
#include "check/proof/prover.hpp"
#include "check/summary.hpp"

namespace pixvet {

/// barrier-divergence, the races in local memory and the async-copy rules: each fault or doubt, once a line.
std::vector<Diagnostic> check_work_groups(const Summary& summary, const GroupTerms& terms,
                                          const Prover& prover, const Launch& launch);

}  // namespace pixvet
