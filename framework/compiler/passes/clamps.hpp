#pragma once

#include "compiler/passes/unit.hpp"

// Each access is clamped into its object. That changes none that the original kernel makes, allows those that
// are made just in case, and leaves the checker an easy proof.

namespace pixvet::lower {

/// The lesser of two unsigned words.
Value* at_most(Builder& build, Value* value, Value* limit);

/// Of the kernel's own buffers, tables and arrays. Call it before the pixels are lowered.
void clamp_accesses(Unit& unit, Function& function);

/// Keeps a division whose result is not wanted from trapping.
void clamp_divisors(Function& function);

}  // namespace pixvet::lower
