#pragma once

#include "check/rect.hpp"
#include "device/transfer.hpp"

namespace pixvet {

/// Memory on a device that holds a region of an image.
struct DeviceRegion {
    Device& device;
    const SharedMemory& memory;
    const Storage& storage;
    Rect place;  ///< in the image
};

/// These copy the pixels of `part`, which lies in the region, and wait. An upload leaves the region's other
/// pixels undefined. The view is a ring, as for TileRunner::run().
void upload_part(const DeviceRegion& region, const Rect& part, const ImageView& from);
void download_part(const DeviceRegion& region, const Rect& part, const MutableView& to);

}  // namespace pixvet
