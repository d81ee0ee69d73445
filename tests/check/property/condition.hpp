#pragma once

#include "kernel.hpp"

namespace pixvet::property {

/// Whether the kernel's launch meets a requirement, as the checker writes one. It shares no code with the
/// checker.
bool holds_for(std::string_view requirement, const Kernel& kernel);

}  // namespace pixvet::property
