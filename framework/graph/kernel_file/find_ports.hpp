#pragma once

#include "graph/kernel_file/call.hpp"
#include "graph/kernel_file/given.hpp"

namespace pixvet {

/// Gives the call its ports and their pitches, and the range that they imply.
/// Throws InputError, with a caret, if the kernel has no output.
void take_ports(const Summary& summary, KernelCall& call, GivenValues& given);

}  // namespace pixvet
