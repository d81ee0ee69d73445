#pragma once

#include <pixvet/check.hpp>

#include "usage.hpp"

namespace pixvet::cli {

/// The flags of `check` that describe a launch. It is set as the command line is parsed, so it must outlive
/// that.
void add_launch_flags(CLI::App& command, LaunchOptions& launch);

}  // namespace pixvet::cli
