#pragma once

#include "check/checker.hpp"

namespace pixvet {

/// Halved until the device takes it.
Extent fitted_group(Size preferred, const DeviceLimits& device);

/// Whether the kernel's pixels may depend on its work-group size: it asks for that size, for a local id or a
/// group id, or shares work within its groups.
bool depends_on_group(const Summary& summary);

/// Gives `launch`, which has a device, a range that covers `items`, and has it admitted. The range is rounded
/// up to groups of about `preferred` if that is proven safe and the same; else it is exact, in groups that
/// divide it. A size that `is_stated` never changes for a kernel that depends on it.
CheckedLaunch admit_with_range(const Checker& checker, Launch launch, Size items, Size preferred,
                               bool is_stated = false);

/// What a pass has asked of admit_with_range().
struct WantedRange {
    Size items;
    Size group;
    bool is_stated = false;
};

}  // namespace pixvet
