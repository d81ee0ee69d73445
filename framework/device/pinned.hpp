#pragma once

#include <span>

#include "device/device.hpp"

namespace pixvet {

/// Memory of the host's that the device reaches with no copy: pinned, unless it shares the host's. It may
/// outlive the device, and any thread may let go of it. Throws as the device does.
std::shared_ptr<std::byte> allocate_pinned(Device& device, std::size_t bytes);

/// The allocation that holds all of those bytes, if it was pinned for the device's context. Else null.
std::shared_ptr<std::byte> find_pinned(const Device& device, std::span<const std::byte> bytes);

}  // namespace pixvet
