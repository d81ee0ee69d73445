#include "device/catalogue.hpp"

#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <mutex>

#include "device/opencl.hpp"
#include "device/out_of_memory.hpp"
#include "device/pocl_cache.hpp"
#include "support/cgroup.hpp"

namespace pixvet {
namespace {

/// Linux often wakes two of PoCL's threads on one core, and leaves them there for most of a launch. PoCL can
/// tie its thread i to core i, which is right only if it has a thread for each and the process may use them
/// all.
void spread_pocl_threads() {
    cpu_set_t allowed;
    const auto is_set = [](const char* name) { return std::getenv(name) != nullptr; };
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
        CPU_COUNT(&allowed) == sysconf(_SC_NPROCESSORS_CONF) &&
        std::ranges::none_of(
            std::array{"POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT", "POCL_MAX_COMPUTE_UNITS"}, is_set))
        setenv("POCL_AFFINITY", "1", 0);
}

/// A loader splits these lists in place when it starts, so pixvet-builder would inherit only their first
/// items.
void start_loader() {
    provide_pocl_cache();
    spread_pocl_threads();
    std::vector<std::pair<char*, std::string>> lists;
    for (const char* name : {"OCL_ICD_FILENAMES", "OPENCL_LAYERS"})
        if (char* text = std::getenv(name)) lists.emplace_back(text, text);
    cl_uint count = 0;
    clGetPlatformIDs(0, nullptr, &count);
    for (const auto& [text, before] : lists)
        if (before != text) before.copy(text, before.size());
}

std::string why_unusable(const cl::Device& device) {
    if (device.getInfo<CL_DEVICE_AVAILABLE>() == CL_FALSE) return "it is not available";
    if (device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() == CL_FALSE) return "its driver has no compiler";
    if (device.getInfo<CL_DEVICE_IMAGE_SUPPORT>() == CL_FALSE) return "it does not support images";
    if (facts_of(device).language_version() < 120) return "it does not support OpenCL C 1.2";
    return facts_of(device).obstacle();
}

}  // namespace

DeviceInfo describe_device(cl_device_id id) {
    const cl::Device device(id, true);
    const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
    const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
    const DeviceFacts facts = facts_of(device);
    DeviceInfo info{
        .id = device(),
        .name = facts.name(),
        .platform = platform.getInfo<CL_PLATFORM_NAME>(),
        .driver = device.getInfo<CL_DRIVER_VERSION>(),
        // A simulator may claim to be of every type.
        .kind = (type & CL_DEVICE_TYPE_CPU) != 0   ? DeviceInfo::cpu
                : (type & CL_DEVICE_TYPE_GPU) != 0 ? DeviceInfo::gpu
                                                   : DeviceInfo::other,
        .shares_memory = facts.shares_memory(),
        .compute_units = static_cast<int>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()),
        .megahertz = static_cast<int>(device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>()),
        .memory_bytes = static_cast<std::int64_t>(device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()),
        .vector_bytes = 4 * static_cast<int>(device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>()),
        .dialect = facts.dialect(),
        .cuts_loops = facts.is_llvmpipe(),
        .unusable = why_unusable(device)};
    // Beyond that limit no allocation fails: the process is killed. The other half is for the host's copies.
    if (const auto limit = info.kind == DeviceInfo::cpu ? cgroup_memory_limit() : std::nullopt)
        info.memory_bytes = std::min(info.memory_bytes, *limit / 2);
    if (std::ranges::count(info.dialect.extensions, "cl_nv_device_attribute_query") > 0)
        info.nvidia_capability =
            static_cast<int>(10 * device.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>() +
                             device.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV>());
    return info;
}

void throw_driver_error(const cl::Error& error, const std::string& preamble) {
    const std::string text =
        fmt::format("{}the OpenCL call {} failed with status {}", preamble, error.what(), error.err());
    switch (error.err()) {
        case CL_DEVICE_NOT_AVAILABLE: throw SystemError(text + ": the device is not available");
        case CL_MEM_OBJECT_ALLOCATION_FAILURE: throw OutOfMemory(text + ": the device is out of memory");
        case CL_OUT_OF_RESOURCES: throw OutOfMemory(text + ": the device is out of resources");
        case CL_OUT_OF_HOST_MEMORY: throw OutOfMemory(text + ": the host is out of memory");
        default: throw SystemError(text);
    }
}

std::vector<DeviceInfo> list_devices() {
    static std::once_flag started;
    std::call_once(started, start_loader);
    // The loader reports a machine without drivers, and a driver one without devices, as an error.
    const auto or_none = [](auto list) {
        try {
            list();
        } catch (const cl::Error&) {
            return;
        }
    };
    std::vector<cl::Platform> platforms;
    or_none([&] { cl::Platform::get(&platforms); });
    std::vector<DeviceInfo> found;
    for (const cl::Platform& platform : platforms) {
        std::vector<cl::Device> devices;
        or_none([&] { platform.getDevices(CL_DEVICE_TYPE_ALL, &devices); });
        for (const cl::Device& device : devices) {
            try {
                found.push_back(with_driver([&] { return describe_device(device()); }));
            } catch (const SystemError& error) {  // one broken driver must not hide the others' devices
                found.push_back({.name = "a device without a name", .unusable = error.what()});
            }
            found.back().index = static_cast<int>(found.size()) - 1;
        }
    }
    return found;
}

}  // namespace pixvet
