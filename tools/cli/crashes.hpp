#pragma once

#include <pixvet/catalogue.hpp>

namespace pixvet::cli {

/// From now on a crash of this device's driver, or of an earlier call's, ends the process with a message and
/// status 3. The driver has started, since it may install handlers of its own then.
void report_crashes(const DeviceDescription& device);

}  // namespace pixvet::cli
