#pragma once

#include <vector>

#include "check/model/builder.hpp"

namespace pixvet {

/// For each term so far, the condition under which its value comes from a variable that was never set.
/// In doubt it is false: this feeds a warning, and no proof.
std::vector<TermId> unset_conditions(Builder& build);

}  // namespace pixvet
