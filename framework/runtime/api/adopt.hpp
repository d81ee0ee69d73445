#pragma once

#include <pixvet/engine.hpp>

#include "device/catalogue.hpp"

namespace pixvet {

/// The device of an application's queue. Throws InputError unless pixvet can work there.
DeviceInfo device_to_adopt(_cl_context* context, _cl_command_queue* queue);

}  // namespace pixvet
