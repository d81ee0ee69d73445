#pragma once

#include <vector>

#include "check/proof/formula.hpp"

namespace pixvet {

/// Asks Z3. Its work is bounded by a count of steps, so the same formulas always get the same replies.
std::vector<Solution> solve(const std::vector<Formula>& formulas);

}  // namespace pixvet
