#pragma once

#include "compiler/passes/uniformity.hpp"

namespace pixvet::lower {

/// Has a CPU's block of `run` pixels ask for the stored pixels that it will need some rows further down. A
/// core foresees neither gathers nor the short rows of a narrow tile. What this adds is the same for a row,
/// and joins `same`.
void add_prefetches(Unit& unit, Function& function, ValueSet& same, int run);

}  // namespace pixvet::lower
