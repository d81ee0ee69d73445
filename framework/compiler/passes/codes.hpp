#pragma once

#include "compiler/passes/unit.hpp"

namespace pixvet::lower {

/// Lowers the conversions between floats and code values. Call it after the pixels are lowered, whose
/// shifts and masks it shortens.
void lower_code_conversions(const Unit& unit, Function& function);

}  // namespace pixvet::lower
