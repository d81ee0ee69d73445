#pragma once

#include "check/window.hpp"
#include "device/transfer.hpp"

namespace pixvet {

/// Memory on a device that holds a window of an image.
struct DeviceWindow {
    Device& device;
    const SharedMemory& memory;
    const Storage& storage;
    Window place;  ///< in the image
};

/// These copy the pixels of `part`, which lies in the window, and wait. An upload leaves the window's other
/// pixels undefined. The view is a ring, as for TileRunner::run().
void upload_part(const DeviceWindow& window, const Window& part, const ImageView& from);
void download_part(const DeviceWindow& window, const Window& part, const MutableView& to);

}  // namespace pixvet
