#include "runtime/tile/capacity.hpp"

#include <fmt/core.h>

#include "check/rect.hpp"
#include "device/device.hpp"
#include "image/names.hpp"

namespace pixvet {

Capacity Capacity::of(Runner& runner) {
    const DeviceLimits& limits = runner.device().limits();
    return {limits.image_size, limits.allocation_bytes, runner.device_info().memory_bytes / 4 * 3};
}

std::string Capacity::excess(const std::vector<Allocation>& memory) const {
    for (const Allocation& allocation : memory) {
        const auto* storage = std::get_if<Storage>(&allocation);
        if (storage == nullptr) continue;
        if (storage->kind == Storage::image && !holds(Rect::of(image_size), Rect::of(storage->size)))
            return fmt::format("an image on the device would be {}, where it takes up to {}",
                               to_string(storage->size), to_string(image_size));
        if (std::cmp_greater(storage->bytes(), allocation_bytes))
            return fmt::format("an image on the device would have {} bytes, where it takes up to {}",
                               storage->bytes(), allocation_bytes);
    }
    if (bytes_of_images(memory) <= memory_bytes) return {};
    return fmt::format("the images on the device would have {} bytes, where it has room for {}",
                       bytes_of_images(memory), memory_bytes);
}

std::int64_t bytes_of_images(const std::vector<Allocation>& memory) {
    std::int64_t bytes = 0;
    for (const Allocation& allocation : memory)
        if (const auto* storage = std::get_if<Storage>(&allocation))
            bytes += static_cast<std::int64_t>(storage->bytes());
    return bytes;
}

}  // namespace pixvet
