#pragma once

#include <string_view>

#include "check/program.hpp"

// The versions of OpenCL C, as Source::standard has them.

namespace pixvet {

/// From such as "CL1.2" or "3.0". Throws InputError.
int parse_standard(std::string_view text);

/// Such as "CL1.2".
std::string standard_name(int standard);

/// What a source of that version meets where no device is given.
Dialect plain_dialect(int standard);

}  // namespace pixvet
