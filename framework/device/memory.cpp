#include "device/memory.hpp"

#include <algorithm>
#include <cmath>

#include "device/pinned.hpp"

namespace pixvet {
namespace {

using Triple = cl::array<cl::size_type, 3>;
constexpr Triple origin{};

Triple in_pixels(const Storage& storage) {
    return {static_cast<std::size_t>(storage.size.width), static_cast<std::size_t>(storage.size.height), 1};
}

Triple in_bytes(const Storage& storage) {
    return {storage.row_bytes(), static_cast<std::size_t>(storage.size.height), 1};
}

cl::Buffer as_buffer(const SharedMemory& memory) {
    return cl::Buffer(memory->get(), true);
}

cl::Image2D as_image(const SharedMemory& memory) {
    return cl::Image2D(memory->get(), true);
}

}  // namespace

bool is_image_of(const cl::Memory& memory, Size size, PixelFormat format, std::optional<int> depth) {
    const cl_mem_object_type type = memory.getInfo<CL_MEM_TYPE>();
    if (type == CL_MEM_OBJECT_BUFFER) return false;
    const cl::Image2D image(memory(), true);  // the queries are those of any image
    // Its layers are the axis after its last.
    std::vector<std::size_t> sides{image.getImageInfo<CL_IMAGE_WIDTH>(),
                                   image.getImageInfo<CL_IMAGE_HEIGHT>()};
    if (type == CL_MEM_OBJECT_IMAGE1D || type == CL_MEM_OBJECT_IMAGE1D_BUFFER) sides[1] = 1;
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY) sides[1] = image.getImageInfo<CL_IMAGE_ARRAY_SIZE>();
    if (type == CL_MEM_OBJECT_IMAGE2D_ARRAY) sides.push_back(image.getImageInfo<CL_IMAGE_ARRAY_SIZE>());
    if (type == CL_MEM_OBJECT_IMAGE3D) sides.push_back(image.getImageInfo<CL_IMAGE_DEPTH>());
    std::vector<std::size_t> wanted{static_cast<std::size_t>(size.width),
                                    static_cast<std::size_t>(size.height)};
    if (depth) wanted.push_back(*depth);
    const cl_image_format actual = image.getImageInfo<CL_IMAGE_FORMAT>();
    return sides == wanted && format == PixelFormat{static_cast<ChannelOrder>(actual.image_channel_order),
                                                    static_cast<ChannelType>(actual.image_channel_data_type)};
}

std::span<const std::byte> span_of(const ImageView& view) {
    const auto [lowest, highest] = std::minmax({view.row(0), view.row(view.info.size.height - 1)});
    return {lowest, highest + view.info.row_bytes()};
}

DeviceImage::DeviceImage(Device& device, const Storage& storage, BufferPool* pool)
    : device_(device),
      storage_(storage),
      memory_(storage.kind == Storage::image ? share(allocate_image(device, storage))
              : pool != nullptr              ? pool->take(storage.bytes())
                                             : share(allocate_buffer(device, storage.bytes()))) {}

BufferRows DeviceImage::rows() const {
    return {memory_, 0, static_cast<std::int64_t>(storage_.pitch()), storage_.stored_channels()};
}

template <class Byte, class CopyRow>
void DeviceImage::move(const BasicView<Byte>& ring, const ImagePart& part, Order packing, Way way,
                       CopyRow copy_row) {
    const Rect& region = part.region;
    const Rect& pixels = part.pixels;
    if (pixels.empty()) return;
    const ImageInfo line{{pixels.size().width, 1}, ring.info.layout, ring.info.depth};
    const std::size_t host_start = line.row_bytes() / line.size.width * pixels.left;
    const Rect within{pixels.left - region.left, pixels.top - region.top, pixels.right - region.left,
                      pixels.bottom - region.top};

    const bool is_direct = !device_.info().shares_memory && storage_.has_pixels_of(ring, packing) &&
                           pixels.bottom <= ring.info.size.height && ring.stride > 0 &&
                           (storage_.kind != Storage::image || ring.stride % storage_.pixel_bytes() == 0);
    if (const auto pinned = is_direct ? find_pinned(device_, span_of(ring)) : nullptr) {
        const std::byte* first = ring.row(static_cast<int>(pixels.top)) + host_start;
        post_transfer(device_, memory_, storage_, way, within,
                      {pinned, pinned.get() + (first - pinned.get())}, ring.stride);
        if (way == Way::to_host) device_.finish();
        return;
    }
    const auto order = storage_.kind == Storage::packed ? std::optional(packing) : std::nullopt;
    transfer(device_, memory_, storage_, way, [&](const StoredRows& rows) {
        const std::int64_t end = std::min<std::int64_t>(within.bottom, rows.top + rows.count);
        for (std::int64_t y = std::max<std::int64_t>(within.top, rows.top); y < end; ++y) {
            Byte* host = ring.row(static_cast<int>((region.top + y) % ring.info.size.height)) + host_start;
            copy_row(rows.row(static_cast<int>(y)) + storage_.pixel_bytes() * within.left,
                     BasicView<Byte>{line, host, 0, ring.order}, order);
        }
    });
}

void DeviceImage::upload(const ImageView& from, const ImagePart& part, Order packing) {
    move(from, part, packing, Way::to_device,
         [](std::byte* stored, const ImageView& row, std::optional<Order> order) {
             pack_row(row, 0, stored, order);
         });
}

void DeviceImage::download(const MutableView& to, const ImagePart& part, Order packing) {
    move(to, part, packing, Way::to_host,
         [](const std::byte* stored, const MutableView& row, std::optional<Order> order) {
             unpack_row(stored, row, 0, order);
         });
}

void DeviceImage::copy(const SharedMemory& other, Way way, cl::Event* done) {
    const bool is_padded = storage_.kind != Storage::image && storage_.pitch() != storage_.row_bytes();
    if (is_padded && !unpadded_)
        unpadded_ = share(allocate_buffer(device_, storage_.row_bytes() * storage_.size.height));
    device_.post("a copy", [=, own = memory_, unpadded = is_padded ? unpadded_ : memory_,
                            storage = storage_](const cl::CommandQueue& queue) {
        const Triple pixels = in_pixels(storage);
        const Triple bytes = in_bytes(storage);
        if (storage.kind == Storage::image) {
            queue.enqueueCopyImage(as_image(way == Way::to_host ? own : other),
                                   as_image(way == Way::to_host ? other : own), origin, origin, pixels,
                                   nullptr, done);
        } else if (way == Way::to_host) {
            if (is_padded)
                queue.enqueueCopyBufferRect(as_buffer(own), as_buffer(unpadded), origin, origin, bytes,
                                            storage.pitch(), 0, 0, 0);
            queue.enqueueCopyBufferToImage(as_buffer(unpadded), as_image(other), 0, origin, pixels, nullptr,
                                           done);
        } else {
            queue.enqueueCopyImageToBuffer(as_image(other), as_buffer(unpadded), origin, pixels, 0, nullptr,
                                           done);
            if (is_padded)
                queue.enqueueCopyBufferRect(as_buffer(unpadded), as_buffer(own), origin, origin, bytes, 0, 0,
                                            storage.pitch(), 0, nullptr, done);
        }
    });
}

void DeviceImage::copy(const BufferRows& other, Way way) {
    const BufferRows own = rows();
    device_.post("a copy", [from = way == Way::to_host ? own : other, to = way == Way::to_host ? other : own,
                            bytes = in_bytes(storage_)](const cl::CommandQueue& queue) {
        const auto corner = [](const BufferRows& side) {
            return Triple{static_cast<std::size_t>(side.start % side.pitch),
                          static_cast<std::size_t>(side.start / side.pitch), 0};
        };
        queue.enqueueCopyBufferRect(as_buffer(from.memory), as_buffer(to.memory), corner(from), corner(to),
                                    bytes, from.pitch, 0, to.pitch, 0);
    });
}

void DeviceImage::copy_from(DeviceImage& other, cl::Event* done) {
    if (storage_.kind == Storage::image)
        other.copy(memory_, Way::to_host, done);
    else
        copy(other.memory_, Way::to_device, done);
}

void DeviceImage::fill(float value, cl::Event* done) const {
    device_.post("a fill", [=, memory = memory_, storage = storage_](const cl::CommandQueue& queue) {
        const auto fill_with = [&](auto pattern) {
            queue.enqueueFillBuffer(as_buffer(memory), pattern, 0, storage.bytes(), nullptr, done);
        };
        const long code = std::lround(value * white(storage.depth));
        if (storage.kind == Storage::image)
            queue.enqueueFillImage(as_image(memory), cl_float4{{value, value, value, value}}, origin,
                                   in_pixels(storage), nullptr, done);
        else if (storage.depth == Depth::u8)
            fill_with(static_cast<cl_uchar>(code));
        else if (storage.depth == Depth::u16)
            fill_with(static_cast<cl_ushort>(code));
        else
            fill_with(value);
    });
}

}  // namespace pixvet
