#pragma once

#include <CL/cl.h>

#include <string>

#include "check/launch.hpp"
#include "check/program.hpp"

namespace pixvet {

/// Asks a driver what the checker must know of a device. The runner asks through the loader, and the layer of
/// `watch` from inside it. Each method throws SystemError if the driver does not answer.
struct DeviceFacts {
    cl_device_id device = nullptr;
    decltype(&clGetDeviceInfo) get_info = nullptr;
    decltype(&clGetSupportedImageFormats) get_formats = nullptr;

    std::string name() const;
    Dialect dialect() const;
    /// As Source::standard has it.
    int language_version() const;
    DeviceLimits limits(cl_context context) const;
    bool shares_memory() const;
    /// Mesa's software device, under rusticl or under a layer over Vulkan.
    bool is_llvmpipe() const;
    /// Whether a range need not be a multiple of the work-group size, from OpenCL C 2.0 on.
    bool has_uneven_groups() const;
    /// Why the analysis does not hold for it; empty if it does.
    std::string obstacle() const;
};

}  // namespace pixvet
