#pragma once

#include "compiler/passes/unit.hpp"

namespace pixvet::lower {

/// Splits vectors, folds constants, merges what is computed twice and drops what is unused. It changes no
/// float's value, and brings in no instruction that the writer lacks.
void simplify(Function& function);

/// Unrolls the loops whose count is known, as far as the function stays within that size. Returns whether
/// there were any.
bool unroll_loops(Function& function, unsigned limit);

/// Leaves branches in place of switches.
void remove_switches(Function& function);

/// Drops unused instructions, and does nothing else.
void remove_dead_code(Function& function);

}  // namespace pixvet::lower
