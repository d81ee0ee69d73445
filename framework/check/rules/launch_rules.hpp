#pragma once

#include <vector>

#include "check/launch.hpp"
#include "check/program.hpp"

// The rules that compare a launch with the kernel's signature.

namespace pixvet {

void check_arguments(const Summary& summary, const Launch& launch, std::vector<Diagnostic>& found);
void check_struct_sizes(const Program& program, const Signature& signature, const Launch& launch,
                        std::vector<Diagnostic>& found);
void check_range(const Signature& signature, const NDRange& range, std::vector<Diagnostic>& found);
void check_device_limits(const Summary& summary, const Launch& launch, std::vector<Diagnostic>& found);

}  // namespace pixvet
