#pragma once

#include "compiler/passes/stage.hpp"

namespace pixvet::lower {

/// The lowered kernel in OpenCL C: the stages' functions, and the kernel of compiler/passes/kernels that
/// calls them.
std::string write_program(const Unit& unit, const std::vector<Stage>& stages, const Lowered& lowered);

}  // namespace pixvet::lower
