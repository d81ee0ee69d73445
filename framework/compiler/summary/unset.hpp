#pragma once

#include "compiler/summary/data_flow.hpp"

namespace pixvet {

/// Gives the summary the uses of values that may never have been set, and what its accesses tell of those.
///
/// As in MemorySanitizer, each such value gets a shadow: a boolean term that is true if it was never set.
void find_unset_uses(Builder& build, const DataFlow& flow, Summary& summary);

}  // namespace pixvet
