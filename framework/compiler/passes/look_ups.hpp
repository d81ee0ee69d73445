#pragma once

#include "compiler/passes/unit.hpp"

namespace pixvet::lower {

/// For a function that does little but pass its own pixel's channels through tables: one that does a block of
/// a row in scalars. Taking vectors apart for the look-ups would cost more than they do. Null for any other
/// function.
Function* unroll_look_ups(Unit& unit, Function& function);

}  // namespace pixvet::lower
