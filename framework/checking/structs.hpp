#pragma once

#include <pixvet/check.hpp>
#include <span>

#include "check/program.hpp"

namespace pixvet {

/// The struct arguments of those of the program's kernels, and the structs that they hold.
std::vector<StructDescription> describe_structs(const Program& program,
                                                std::span<const KernelResult> kernels);

}  // namespace pixvet
