#pragma once

#include "compiler/passes/unit.hpp"

namespace pixvet::lower {

/// Leaves a dozen instructions in place of each exp2 and hypot of floats, where a CPU's driver calls a
/// function of several times as many. They are off by under 2 ulps, of the 3 and 4 that OpenCL allows, and
/// exp2 flushes a denormal result to 0.
void inline_math(Function& function);

}  // namespace pixvet::lower
