#pragma once

#include "check/program.hpp"

namespace pixvet {

/// Compiles the source with Clang and summarises each of its kernels.
Program analyse(const Source& source);

}  // namespace pixvet
