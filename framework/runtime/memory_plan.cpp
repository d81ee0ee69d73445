#include "runtime/memory_plan.hpp"

#include <algorithm>

namespace pixvet {

MemoryId id_for(Place& place, Storage::Kind kind, MemoryPlan& memory) {
    if (!place.number) {
        place.number = memory.size();
        memory.push_back(place.is_array() ? Allocation(BufferPlan{place.array_bytes()})
                                          : place.storage(kind));
    }
    return memory_id(*place.number, kind);
}

std::vector<MemoryUse> uses_of(const CheckedLaunch& checked) {
    std::vector<MemoryUse> uses;
    for (const Parameter& parameter : checked.signature().parameters) {
        const bool may_write = parameter.access != Access::read_only;
        if (const auto* image = checked.launch().find<ImageArgument>(parameter.name))
            uses.push_back({*image->memory, may_write});
        if (const auto* buffer = checked.launch().find<BufferArgument>(parameter.name);
            buffer && buffer->memory)
            uses.push_back({*buffer->memory, may_write && !buffer->read_only});
    }
    return uses;
}

void make_room(DeviceLimits& limits, const Storage& image) {
    limits.image_size = {std::max(limits.image_size.width, image.size.width),
                         std::max(limits.image_size.height, image.size.height)};
    limits.allocation_bytes = std::max(limits.allocation_bytes, static_cast<std::int64_t>(image.bytes()));
}

}  // namespace pixvet
