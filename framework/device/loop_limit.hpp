#pragma once

#include <string>

#include "device/opencl.hpp"

// Mesa's llvmpipe has one counter for all the loops of the work-items that share a vector, the loops of
// built-in functions among them. Once that has run out, each loop ends after one iteration, with no error.
//
// No analysis can count what the driver's compiler makes of a kernel, so the driver is asked: each kernel is
// called by a probe, which then runs a short loop of its own. If that is cut, the counter has run out.
//
// After the kernel's own parameters, its probe takes a buffer that holds a LoopRecord, and a number.

namespace pixvet {

constexpr int llvmpipe_iterations = 65535;

struct LoopRecord {
    cl_uint cut = 0;         ///< the number of a probe whose loop was cut; else 0
    cl_uint iterations = 4;  ///< of that loop: hidden from the compiler, and more than it would peel off
};

std::string probe_name(const std::string& kernel);

/// `text`, with a probe for each kernel. `built` is that text, built with -cl-kernel-arg-info. Throws
/// cl::Error.
std::string with_loop_probes(const std::string& text, cl::Program built);

}  // namespace pixvet
