#pragma once

#include "device/catalogue.hpp"

namespace pixvet {

/// As choose_device(), but `wanted` may also be indices with commas between, or "all": every usable GPU, or
/// the usual device if there is none.
std::vector<DeviceInfo> choose_devices(const std::vector<DeviceInfo>& devices, std::string_view wanted);

}  // namespace pixvet
