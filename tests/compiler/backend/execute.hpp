#pragma once

#include <string>
#include <vector>

#include "check/launch.hpp"

namespace pixvet::testing {

/// Whether the launch is small, and gives the range and every argument but structs.
bool can_execute(const Signature& signature, const Launch& launch);

/// Runs the kernel on the test device, with the same noise in its memory and structs each time. Returns, by
/// parameter, what each image and global buffer then holds. Unlike the runner, it checks nothing.
std::vector<std::string> execute(const std::string& text, const Signature& signature, const Launch& launch);

}  // namespace pixvet::testing
