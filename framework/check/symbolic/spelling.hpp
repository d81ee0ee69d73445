#pragma once

#include "check/symbolic/atoms.hpp"

namespace pixvet {

/// In OpenCL C, such as "bytes(out) >= 16 * width * height".
std::string spell_need(const Atoms& atoms, const Need& need, const std::function<std::string(Input)>& name);

}  // namespace pixvet
