#pragma once

#include <CL/opencl.hpp>
#include <pixvet/error.hpp>

#include "device/facts/device_facts.hpp"

namespace pixvet {

inline DeviceFacts facts_of(const cl::Device& device) {
    return {device(), clGetDeviceInfo, clGetSupportedImageFormats};
}

/// Throws a SystemError that names the call and the status after `preamble`. It is an OutOfMemory if the
/// status is of that kind.
[[noreturn]] void throw_driver_error(const cl::Error& error, const std::string& preamble = "");

/// Does `work`, and turns the failure of an OpenCL call into a SystemError.
template <class Work>
decltype(auto) with_driver(Work work) {
    try {
        return work();
    } catch (const cl::Error& error) {
        throw_driver_error(error);
    }
}

}  // namespace pixvet
