#pragma once

#include <pixvet/catalogue.hpp>

#include "device/catalogue.hpp"

namespace pixvet {

DeviceDescription description_of(const DeviceInfo& device);

}  // namespace pixvet
