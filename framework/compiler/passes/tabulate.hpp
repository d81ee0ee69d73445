#pragma once

#include "compiler/passes/stage.hpp"

namespace pixvet::lower {

/// Replaces each costly value that depends only on one code value of 8 or 16 bits, and on parameters, with a
/// load from a table. Returns the functions that fill those, with the very instructions that it has replaced.
/// The function has had if-conversion.
std::vector<TableFill> tabulate(Unit& unit, Function& function);

}  // namespace pixvet::lower
