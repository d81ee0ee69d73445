#include "check/private_memory.hpp"

#include <algorithm>

namespace pixvet {

std::int64_t private_bytes(const Summary& summary) {
    Wide sum = 0;
    for (const MemoryObject& object : summary.objects)
        if (object.space == Space::private_memory && summary.terms[object.bytes].op == Op::constant)
            sum += summary.terms[object.bytes].value;
    return static_cast<std::int64_t>(std::min<Wide>(sum, DeviceLimits::unknown));
}

std::int64_t items_with_private_memory(const Summary& summary, const DeviceLimits& device) {
    const std::int64_t each = private_bytes(summary);
    if (each > device.item_private_bytes) return 0;
    if (each == 0 || device.group_private_bytes == DeviceLimits::unknown) return DeviceLimits::unknown;
    return device.group_private_bytes / each;
}

}  // namespace pixvet
