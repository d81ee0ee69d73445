#pragma once

#include "compiler/passes/unit.hpp"

namespace pixvet::lower {

/// Leaves a dozen instructions in place of each exp2 of a float, where a CPU's driver calls a function of
/// several times as many. They are off by under 2 ulps, of the 3 that OpenCL allows, and flush a denormal
/// result to 0.
void inline_exp2(Function& function);

}  // namespace pixvet::lower
