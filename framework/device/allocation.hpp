#pragma once

#include <map>

#include "device/device.hpp"
#include "device/storage.hpp"

// Memory that kernels may read and write. The functions throw as the device's do.

namespace pixvet {

/// As a Device::Command may keep it.
using SharedMemory = std::shared_ptr<const cl::Memory>;

inline SharedMemory share(const cl::Memory& memory) {
    return std::make_shared<const cl::Memory>(memory);
}

cl::Buffer allocate_buffer(Device& device, std::size_t bytes);
cl::Image2D allocate_image(Device& device, const Storage& storage);

/// Hands one schedule's buffers on to the next, since a GPU's driver is slow to make and to free them.
class BufferPool {
public:
    explicit BufferPool(Device& device) : device_(device) {}

    /// It may be larger than asked for, and hold old values.
    SharedMemory take(std::size_t bytes);

    /// All that has been taken is no longer in use.
    void recycle();
    /// Frees what has not been taken since then.
    void trim() { spare_.clear(); }

private:
    Device& device_;
    std::multimap<std::size_t, SharedMemory> taken_;  // by their bytes
    std::multimap<std::size_t, SharedMemory> spare_;
};

}  // namespace pixvet
