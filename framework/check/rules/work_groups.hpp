#pragma once

#include "check/groups/group_terms.hpp"
#include "check/proof/prover.hpp"
#include "check/summary.hpp"

namespace pixvet {

/// barrier-divergence, the races in local memory and the async-copy rules: each fault or doubt, once a line.
/// Where only races are left in doubt, `has_no_local_race` is asked, unless it is empty.
std::vector<Diagnostic> check_work_groups(const Summary& summary, const GroupTerms& terms,
                                          const Prover& prover, const Launch& launch,
                                          const std::function<bool()>& has_no_local_race);

/// A doubt for each call of a sub-group function that only some work-items of a group may make.
std::vector<Diagnostic> check_sub_groups(const Summary& summary, const GroupTerms& terms,
                                         const Prover& prover);

}  // namespace pixvet
