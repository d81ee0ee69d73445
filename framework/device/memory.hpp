#pragma once

#include "device/transfer.hpp"
#include "image/image_rows.hpp"

namespace pixvet {

/// Whether `memory` is a 2D image of that size and format.
bool is_image_of(const cl::Memory& memory, Size size, PixelFormat format);

/// An image's pixels on a device. Its functions throw as the device's do.
class DeviceImage {
public:
    DeviceImage(Device& device, const Storage& storage);

    const cl::Memory& memory() const { return *memory_; }
    const SharedMemory& shared() const { return memory_; }

    /// These wait for the queue, and then for the transfer. The image on the host has this one's size and
    /// depth.
    void upload(const ImageView& image);
    void download(const MutableView& image);
    /// Lends `use` the rows, as they would be in an image of that kind.
    void read(const ImageInfo& info, const std::function<void(const ImageRows&)>& use);

    // These only post. The other image has this one's size and format.
    void copy_from(const cl::Image2D& other);
    void copy_to(const cl::Image2D& other);
    void copy_from(DeviceImage& other);  ///< of the other kind of storage

    /// Posts setting every channel to `value`, where white is 1.
    void fill(float value) const;

private:
    enum Side { source, target };

    /// `other` is a 2D image.
    void post_copy(const SharedMemory& other, Side this_side);

    Device& device_;
    Storage storage_;
    SharedMemory memory_;
    SharedMemory packed_;  // OpenCL copies an image only to and from rows without padding
};

}  // namespace pixvet
