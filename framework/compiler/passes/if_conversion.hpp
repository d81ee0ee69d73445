#pragma once

#include <set>

#include "compiler/passes/unit.hpp"

namespace pixvet::lower {

using ValueSet = std::set<const Value*>;

/// The values that may differ among the work-items of a row, if no branch does. Those in `same` are known not
/// to, and those in `also` to.
ValueSet varying_values(Function& function, const ValueSet& same, const ValueSet& also = {});

/// Takes both ways of each branch that may differ, and selects among their results. Returns false if there is
/// one that ends a loop or leads to a loop or a store; the function then still does the same.
bool if_convert(Function& function, const ValueSet& same);

}  // namespace pixvet::lower
