#pragma once

#include <functional>

#include "check/rect.hpp"
#include "device/allocation.hpp"

// These come after all earlier commands, and throw as the device does.

namespace pixvet {

/// Some whole rows of an image, in the form that they have on a device, where the host can reach them.
struct StoredRows {
    std::byte* data = nullptr;
    std::size_t pitch = 0;
    int top = 0;
    int count = 0;

    std::byte* row(int y) const { return data + (y - top) * pitch; }
};

/// The most that a strip takes, unless one row is larger.
constexpr std::size_t strip_bytes = std::size_t{1} << 20;

/// Has `visit` write or read every row of the memory, in strips and on several threads. If the device shares
/// the host's memory, it gets that memory itself. Else it gets pinned memory, while other strips travel. It
/// must not throw. This waits.
///
/// The driver never sees the caller's memory, so a transfer that is given up on cannot touch it.
void transfer(Device& device, const SharedMemory& memory, const Storage& storage, Way way,
              const std::function<void(const StoredRows&)>& visit);

/// Posts a transfer of `part` of the memory, straight from or to pinned memory that has the same form.
/// `first` is its first pixel there, and `stride` is whole pixels if the memory is an image.
void post_transfer(Device& device, const SharedMemory& memory, const Storage& storage, Way way,
                   const Rect& part, const std::shared_ptr<std::byte>& first, std::size_t stride);

}  // namespace pixvet
