#pragma once

#include "check/checker.hpp"
#include "check/rect.hpp"
#include "compiler/client/guarded.hpp"
#include "device/device.hpp"

namespace pixvet {

/// The extra arguments of a guarded kernel, and the record that it leaves in one of them. Its functions throw
/// as the device's do.
class GuardArguments {
public:
    /// Sets them on `kernel`, which is the guarded form of the launch's, from `index` on. Moves that past
    /// them.
    GuardArguments(Device& device, CheckedLaunch checked, cl::Kernel& kernel, cl_uint& index);

    /// Why the launches since the last call have failed, if they have. The device has finished them.
    /// A shifted kernel's ids count from the corner of `items`.
    std::optional<RefusedError> take_failure(bool offers_sampler_fix, const Rect& items);

private:
    Device& device_;
    CheckedLaunch checked_;
    cl::Buffer record_;
};

}  // namespace pixvet
