#include <fmt/core.h>

#include "commands.hpp"
#include "printing.hpp"

namespace pixvet::cli {

Status devices(const CommonFlags& flags) {
    const int chosen = find_device(flags.engine.device).index;
    Json json;
    for (const DeviceDescription& device : available_devices()) {
        json["devices"].push_back({{"index", device.index},
                                   {"name", device.name},
                                   {"type", device.type},
                                   {"platform", device.platform},
                                   {"driver", device.driver},
                                   {"compute_units", device.compute_units},
                                   {"memory_bytes", device.memory_bytes},
                                   {"usable", device.unusable.empty()},
                                   {"default", device.index == chosen}});
        if (flags.json()) continue;
        fmt::print("{}: {} ({}{})\n   {}, driver {}, {} compute units, {} MiB\n", device.index, device.name,
                   device.type, device.index == chosen ? ", the default" : "", device.platform, device.driver,
                   device.compute_units, device.memory_bytes >> 20);
        if (!device.unusable.empty()) fmt::print("   cannot be used: {}\n", device.unusable);
    }
    if (flags.json()) print_json(json);
    return fine;
}

}  // namespace pixvet::cli
