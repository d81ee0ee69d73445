#include <fmt/core.h>

#include <algorithm>
#include <pixvet/error.hpp>
#include <tuple>

#include "device/catalogue.hpp"
#include "device/pocl_cache.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

constexpr std::string_view gpu_drivers =
    "for a GPU, install its OpenCL driver: nvidia-opencl-icd, intel-opencl-icd or mesa-opencl-icd (where "
    "NVIDIA's is installed but not listed, set OCL_ICD_FILENAMES and OCL_ICD_VENDORS to "
    "libnvidia-opencl.so.1)";

auto rank(const DeviceInfo& device) {
    const bool is_gpu = device.kind == DeviceInfo::gpu;
    return std::tuple(device.unusable.empty(), is_gpu, is_gpu ? !device.shares_memory : is_pocl(device),
                      std::int64_t{device.compute_units} * device.megahertz, -device.index);
}

bool matches(const DeviceInfo& device, const std::string& wanted) {
    if (const std::optional<int> index = parse_number<int>(wanted); index && wanted.size() <= 2)
        return device.index == *index;
    if (wanted == "gpu" || wanted == "cpu") return to_string(device.kind) == wanted;
    return lower_case(device.name + '\n' + device.platform + (is_pocl(device) ? "\npocl" : ""))
               .find(wanted) != std::string::npos;
}

std::string listing(const std::vector<DeviceInfo>& devices) {
    std::string text;
    for (const DeviceInfo& device : devices)
        text +=
            fmt::format("\n  note: device {} is {} ({}){}", device.index, device.name, to_string(device.kind),
                        device.unusable.empty() ? "" : ", but " + device.unusable);
    return text;
}

}  // namespace

std::string_view to_string(DeviceInfo::Kind kind) {
    switch (kind) {
        case DeviceInfo::gpu: return "gpu";
        case DeviceInfo::cpu: return "cpu";
        case DeviceInfo::other: return "other";
    }
    return {};
}

const DeviceInfo& choose_device(const std::vector<DeviceInfo>& devices, std::string_view wanted) {
    if (std::ranges::none_of(devices, [](const DeviceInfo& device) { return device.unusable.empty(); }))
        throw SystemError(
            fmt::format("there is no usable OpenCL device{}{}\n  help: to run on the CPU, install PoCL: "
                        "sudo apt-get install pocl-opencl-icd\n  help: {}",
                        listing(devices),
                        has_pocl_cache() ? ""
                                         : "\n  help: PoCL needs a folder where it can write and run "
                                           "programs, and found none: name one with POCL_CACHE_DIR",
                        gpu_drivers));
    const std::string choice =
        lower_case(trim(wanted.empty() ? environment("PIXVET_DEVICE") : std::string(wanted)));
    const DeviceInfo* best = nullptr;
    for (const DeviceInfo& device : devices)
        if (matches(device, choice) && (best == nullptr || rank(device) > rank(*best))) best = &device;
    if (best == nullptr)
        throw InputError(
            fmt::format("no OpenCL device matches '{}'{}{}\n  help: {}", choice,
                        wanted.empty() ? ", which PIXVET_DEVICE asks for" : "", listing(devices),
                        choice == "gpu" ? gpu_drivers : "give an index, a part of a name, 'gpu' or 'cpu'"));
    if (!best->unusable.empty())
        throw InputError(fmt::format("{} cannot be used: {}", best->name, best->unusable));
    return *best;
}

}  // namespace pixvet
