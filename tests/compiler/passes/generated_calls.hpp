#pragma once

#include "dice.hpp"

// Calls of the built-ins that lowering takes. Their arguments come from `int4 n`, whose lanes are from 0 to
// 63, by exact arithmetic. So they are the same in every form of a kernel, and even a function with steps or
// poles must give the same result but for its own rounding.

namespace pixvet::testing {

/// The tables and functions that the calls use.
extern const char* const call_helpers;

/// Statements that set `float result` to a number from -1 to 1. Turns in a row go through all the built-ins.
std::string float_call(Dice& dice, int turn);

/// Likewise for `uint result`, which is exact, and below 256.
std::string integer_call(Dice& dice, int turn);

}  // namespace pixvet::testing
