#pragma once

#include "compiler/passes/interior.hpp"

namespace pixvet::lower {

/// Takes both ways of each branch that may differ within a row, and selects among their results. A loop that
/// such a branch ends or leads to is masked, and the facts that rest on its results are dropped. Returns
/// false if one leads to a store; the function then still does the same.
bool if_convert(Function& function, Interior::RowFacts& facts);

}  // namespace pixvet::lower
