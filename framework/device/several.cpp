#include "device/several.hpp"

#include <algorithm>

#include "support/process.hpp"
#include "support/text.hpp"

namespace pixvet {

std::vector<DeviceInfo> choose_devices(const std::vector<DeviceInfo>& devices, std::string_view wanted) {
    const std::string choice = wanted.empty() ? environment("PIXVET_DEVICE") : std::string(wanted);
    std::vector<DeviceInfo> chosen;
    if (lower_case(trim(choice)) == "all") {
        std::ranges::copy_if(devices, std::back_inserter(chosen), [](const DeviceInfo& device) {
            return device.kind == DeviceInfo::gpu && device.unusable.empty();
        });
        // A blank matches any device, and keeps the environment out of it.
        return chosen.empty() ? std::vector{choose_device(devices, " ")} : chosen;
    }
    const std::vector<std::string_view> indices = split(choice, ",");
    if (indices.size() < 2 || !std::ranges::all_of(indices, [](std::string_view text) {
            return parse_number<int>(text).has_value();
        }))
        return {choose_device(devices, wanted)};
    for (const std::string_view index : indices)
        if (const DeviceInfo& device = choose_device(devices, index);
            std::ranges::count(chosen, device.index, &DeviceInfo::index) == 0)
            chosen.push_back(device);
    return chosen;
}

}  // namespace pixvet
