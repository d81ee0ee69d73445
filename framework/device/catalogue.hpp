#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "check/launch.hpp"
#include "check/program.hpp"

struct _cl_command_queue;  // NOLINT(bugprone-reserved-identifier, readability-identifier-naming)
struct _cl_device_id;      // NOLINT(bugprone-reserved-identifier, readability-identifier-naming)

namespace pixvet {

struct DeviceInfo {
    enum Kind { gpu, cpu, other };

    _cl_device_id* id = nullptr;
    int index = 0;
    std::string name;
    std::string platform;
    std::string driver;
    Kind kind = other;
    bool shares_memory = false;  ///< with the host
    int compute_units = 0;
    int megahertz = 0;
    std::int64_t memory_bytes = 0;  ///< of a CPU, at most half of what the process's cgroup allows
    int vector_bytes = 4;           ///< as in Hardware
    int nvidia_capability = 0;      ///< as in Hardware
    Dialect dialect;
    /// Its driver ends a work-item's loops early once they have run long; see device/loop_limit.hpp.
    bool cuts_loops = false;
    std::string unusable;  ///< why pixvet cannot use it; empty if it can
};

std::string_view to_string(DeviceInfo::Kind kind);

inline bool is_pocl(const DeviceInfo& device) {
    return device.platform == "Portable Computing Language";
}

/// Every device of every platform; none if there is no OpenCL driver.
std::vector<DeviceInfo> list_devices();

/// Throws cl::Error or SystemError.
DeviceInfo describe_device(_cl_device_id* id);

/// `wanted` is an index, "gpu", "cpu" or a part of a device's or platform's name. If it is empty,
/// $PIXVET_DEVICE stands in; failing that, the best GPU is chosen, else PoCL, else any device. Throws
/// SystemError if no device is usable, and InputError if none matches.
const DeviceInfo& choose_device(const std::vector<DeviceInfo>& devices, std::string_view wanted);

}  // namespace pixvet
