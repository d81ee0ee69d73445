#pragma once

#include <vector>

#include "check/signature.hpp"
#include "device/opencl.hpp"

namespace pixvet {

class Device;

/// The host's side of the probes of device/loop_limit.hpp. Its functions throw as the device's do.
class LoopWatch {
public:
    /// The probe of that kernel, which stands in for it.
    cl::Kernel probe(Device& device, const cl::Program& program, const Signature& signature);

    /// Throws RefusedError if a loop was cut since the last call. The device has finished its launches.
    void check(Device& device);

private:
    cl::Buffer record_;
    std::vector<Signature> kernels_;  // by their numbers, from 1
};

}  // namespace pixvet
