#pragma once

#include <CL/opencl.hpp>
#include <pixvet/error.hpp>

#include "device/facts/device_facts.hpp"

namespace pixvet {

inline DeviceFacts facts_of(const cl::Device& device) {
    return {device(), clGetDeviceInfo, clGetSupportedImageFormats};
}

/// Names the call and the status.
SystemError driver_error(const cl::Error& error);

/// Does `work`, and turns the failure of an OpenCL call into a SystemError.
template <class Work>
decltype(auto) with_driver(Work work) {
    try {
        return work();
    } catch (const cl::Error& error) {
        throw driver_error(error);
    }
}

}  // namespace pixvet
