#pragma once

#include <vector>

#include "check/model/terms.hpp"
#include "check/proof/budget.hpp"

namespace pixvet {

/// Shrinks the range of each term to what its operands and its users allow.
/// False if that leaves a term without a value: then no work-item has values within the given ranges.
bool narrow(const Terms& terms, std::vector<Range>& ranges, Budget& budget);

/// narrow(), with `condition` taken to be true.
bool assume(const Terms& terms, TermId condition, std::vector<Range>& ranges, Budget& budget);

/// An open condition whose value would tell something about `goal`, or no_term.
TermId open_condition(const Terms& terms, TermId goal, const std::vector<Range>& ranges);

/// Tries to show that `goal`, which has been assumed, leads to a contradiction in each of its cases.
bool refute_by_cases(const Terms& terms, TermId goal, const std::vector<Range>& ranges, Budget& budget);

}  // namespace pixvet
