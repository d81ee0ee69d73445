#include "check/standard.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <pixvet/error.hpp>

#include "support/text.hpp"

namespace pixvet {

int parse_standard(std::string_view text) {
    const std::string given = lower_case(text);
    for (const int standard : {110, 120, 200, 300})
        if (const std::string name = lower_case(standard_name(standard));
            name == given || name == "cl" + given)
            return standard;
    throw InputError("the versions of OpenCL C are CL1.1, CL1.2, CL2.0 and CL3.0");
}

std::string standard_name(int standard) {
    return fmt::format("CL{}.{}", standard / 100, standard / 10 % 10);
}

Dialect plain_dialect(int standard) {
    return {.opencl_version = std::max(120, standard)};
}

}  // namespace pixvet
