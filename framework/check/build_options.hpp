#pragma once

#include <string>
#include <string_view>

#include "check/program.hpp"

namespace pixvet {

/// As -cl-std does. Only so is the version settled: with no option, the specification says 1.x, and PoCL
/// takes 3.0.
void set_standard(int standard, Source& source);

/// Makes `source` one that a host builds with `options`, which are as clBuildProgram or clLinkProgram takes
/// them (A 5.8.6). Throws InputError for an option whose effect is not known.
void apply_build_options(std::string_view options, Source& source);

/// Options that give a source the same macros, includes, standard and arithmetic.
std::string build_options_of(const Source& source);

}  // namespace pixvet
