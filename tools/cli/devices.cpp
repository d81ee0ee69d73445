#include <fmt/core.h>

#include "commands.hpp"
#include "device/catalogue.hpp"
#include "jobs/json.hpp"

namespace pixvet::cli {

Status devices(const CommonOptions& options) {
    const std::vector<DeviceInfo> all = list_devices();
    const DeviceInfo& chosen = choose_device(all, options.device);
    Json json;
    for (const DeviceInfo& device : all) {
        json["devices"].push_back({{"index", device.index},
                                   {"name", device.name},
                                   {"type", to_string(device.kind)},
                                   {"platform", device.platform},
                                   {"driver", device.driver},
                                   {"compute_units", device.compute_units},
                                   {"memory_bytes", device.memory_bytes},
                                   {"usable", device.unusable.empty()},
                                   {"default", &device == &chosen}});
        if (options.json()) continue;
        fmt::print("{}: {} ({}{})\n   {}, driver {}, {} compute units, {} MiB\n", device.index, device.name,
                   to_string(device.kind), &device == &chosen ? ", the default" : "", device.platform,
                   device.driver, device.compute_units, device.memory_bytes >> 20);
        if (!device.unusable.empty()) fmt::print("   cannot be used: {}\n", device.unusable);
    }
    if (options.json()) print_json(json);
    return fine;
}

}  // namespace pixvet::cli
