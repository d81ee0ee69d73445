#pragma once

#include "check/checker.hpp"
#include "device/device.hpp"

namespace pixvet {

/// Where a lowered kernel tells of its clamps; see RunSettings::audits_clamps. Its functions throw as the
/// device's do.
class ClampRecord {
public:
    static bool is_taken_by(const Parameter& parameter, const Argument& argument);

    /// Sets it as that argument of `kernel`.
    ClampRecord(Device& device, cl::Kernel& kernel, cl_uint index);

    /// What the launches since the last call have told, if anything. The device has finished them.
    std::optional<RefusedError> take_failure(const std::string& kernel);

private:
    Device& device_;
    cl::Buffer count_;
};

}  // namespace pixvet
