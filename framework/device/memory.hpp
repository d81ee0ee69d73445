#pragma once

#include <span>

#include "device/transfer.hpp"

namespace pixvet {

/// Whether `memory` is an image of that size and format. One of three axes has a `depth`.
bool is_image_of(const cl::Memory& memory, Size size, PixelFormat format,
                 std::optional<int> depth = std::nullopt);

/// From the lowest to the highest byte of the view's pixels.
std::span<const std::byte> span_of(const ImageView& view);

/// Which pixels of a whole image a transfer is about.
struct ImagePart {
    static ImagePart all(Size size) { return {Rect::of(size), Rect::of(size)}; }

    Rect region;  ///< those that the device's memory stands for
    Rect pixels;  ///< those that are copied
};

/// Rows of pixels in a buffer.
struct BufferRows {
    SharedMemory memory;
    std::int64_t start = 0;  ///< in bytes
    std::int64_t pitch = 0;
    int channels = 4;
};

/// An image's pixels on a device. Its functions throw as the device's do.
class DeviceImage {
public:
    /// A buffer comes from the pool, if there is one. Both must outlive this.
    DeviceImage(Device& device, const Storage& storage, BufferPool* pool = nullptr);

    const Storage& storage() const { return storage_; }
    const cl::Memory& memory() const { return *memory_; }
    /// If it is no image.
    BufferRows rows() const;

    /// The view has the whole image's width. If it has fewer rows, it is a ring: row `y` of the image is at
    /// `y` modulo that count. `packing` is the order of a packed buffer.
    ///
    /// An upload leaves the region's other pixels undefined. The view must stay as it is until the device has
    /// finished. A download waits for that.
    void upload(const ImageView& from, const ImagePart& part, Order packing);
    void download(const MutableView& to, const ImagePart& part, Order packing);
    void upload(const ImageView& from) { upload(from, ImagePart::all(storage_.size), Order::rgb); }
    void download(const MutableView& to) { download(to, ImagePart::all(storage_.size), Order::rgb); }

    // These only post. The other side has this one's size and the same bytes in a pixel. `done` may be null,
    // and else gets the event of the last command.

    /// With a 2D image. `to_device` is from that to this.
    void copy(const SharedMemory& other, Way way, cl::Event* done = nullptr);
    /// If this is no image.
    void copy(const BufferRows& other, Way way);
    /// One of the two is an image.
    void copy_from(DeviceImage& other, cl::Event* done = nullptr);

    /// Sets every channel to `value`, where white is 1.
    void fill(float value, cl::Event* done = nullptr) const;

private:
    template <class Byte, class CopyRow>
    void move(const BasicView<Byte>& ring, const ImagePart& part, Order packing, Way way, CopyRow copy_row);

    Device& device_;
    Storage storage_;
    SharedMemory memory_;
    SharedMemory unpadded_;  // OpenCL copies an image only to and from rows without padding
};

}  // namespace pixvet
