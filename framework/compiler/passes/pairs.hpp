#pragma once

#include "compiler/passes/memory.hpp"

// Gathered pixels that are neighbours in a row are fetched two at a time.

namespace pixvet::lower {

/// For each load of either pixel, one of the left pixel.
using Pairs = std::map<llvm::CallInst*, const llvm::CallInst*>;

/// Call it before any load is made just in case: both must be wanted, or the pair might stick out of the
/// image.
Pairs find_pairs(Unit& unit, Function& function);

/// Makes each load that is not in a row one of its pair.
void join_pairs(const Unit& unit, const Pairs& pairs, Moves& moves);

}  // namespace pixvet::lower
