#pragma once

#include "compiler/passes/unit.hpp"

namespace pixvet::lower {

/// The program of the kernel `name`, which calls the two functions as kernels/cpu.cl or kernels/gpu.cl says.
std::string write_program(const Unit& unit, const std::string& name, Function& pixel, Function& block,
                          const Lowered& shape);

}  // namespace pixvet::lower
