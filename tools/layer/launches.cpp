#include <algorithm>
#include <pixvet/error.hpp>

#include "client.hpp"
#include "device/facts/device_facts.hpp"
#include "guards.hpp"
#include "recording.hpp"

namespace pixvet::layer {
namespace {

using watch::Reading;
using watch::Reply;
using watch::SeenArgument;
using watch::SeenLaunch;

struct LaunchHash {
    std::size_t operator()(const SeenLaunch& launch) const {
        std::size_t hash = launch.kernel;
        const auto mix = [&](std::size_t value) { hash = (hash ^ value) * 0x9E3779B97F4A7C15; };
        for (int axis = 0; launch.range && axis < 3; ++axis) {
            mix(launch.range->global[axis]);
            mix(launch.range->offset[axis]);
        }
        for (const SeenArgument& argument : launch.arguments) {
            mix(argument.bytes);
            mix(std::size_t(argument.size.width) << 32 | argument.size.height);
            if (!argument.contents.empty()) mix(std::hash<std::string>()(argument.contents));
        }
        return hash;
    }
};

/// What is to become of a launch.
struct Ruling {
    int counter = -1;
    bool blocks = false;
    cl_context context = nullptr;  ///< of the guarded kernel
    std::shared_ptr<GuardedKernel> guarded;
    std::optional<watch::RecordOrder> record;
};

using Rulings = std::unordered_multimap<SeenLaunch, Ruling, LaunchHash>;

watch::SeenDevice describe_device(cl_device_id device, cl_kernel kernel) {
    const DeviceFacts facts{device, driver().clGetDeviceInfo, driver().clGetSupportedImageFormats};
    try {
        watch::SeenDevice seen{
            facts.limits(info<cl_context>(driver().clGetKernelInfo, kernel, CL_KERNEL_CONTEXT)),
            facts.shares_memory(), facts.has_uneven_groups(), facts.obstacle()};
        if (std::size_t most = 0;
            driver().clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof(most), &most,
                                              nullptr) == CL_SUCCESS)
            seen.limits.group_items =
                std::min<std::int64_t>(seen.limits.group_items, static_cast<std::int64_t>(most));
        return seen;
    } catch (const SystemError& error) {
        return {.obstacle = error.what()};
    }
}

/// What the watch says of the kernel on that device; null if it is gone.
std::shared_ptr<const Reply> introduce(cl_kernel kernel, const KernelRecord& record, cl_device_id device) {
    cl_device_id root = root_of(device);
    auto held = lock();
    std::shared_ptr<DeviceBuild>& slot = record.program->builds[root];
    if (!slot) slot = std::make_shared<DeviceBuild>(DeviceBuild{{.obstacle = record.program->obstacle}});
    const std::shared_ptr<DeviceBuild> build = slot;
    if (const auto known = build->kernels.find(record.name); known != build->kernels.end())
        return known->second;
    held.unlock();
    const std::optional<Reply> reply =
        ask(watch::SeenKernel{record.name, build->seen, describe_device(device, kernel)});
    held.lock();
    return reply ? build->kernels[record.name] = std::make_shared<const Reply>(*reply) : nullptr;
}

/// Sub-buffers of one parent count as one memory if any two of the arguments overlap. Those of a pool, which
/// lie apart, stay different memories, so that it makes no difference where in the pool they are.
void place_among(const std::vector<SetArgument>& all, std::size_t index, SeenArgument& seen) {
    const auto& [parent, start] = all[index].resource->storage;
    const auto is_kin = [parent = parent](const SetArgument& other) {
        return other.resource && other.resource->seen.kind == SeenArgument::buffer &&
               other.resource->storage.first == parent;
    };
    const auto begins_within = [](const Resource& one, const Resource& other) {
        return one.storage.second - other.storage.second < static_cast<std::size_t>(other.seen.bytes);
    };
    seen.first_use = static_cast<int>(index);
    for (const SetArgument& one : all) {
        for (const SetArgument& other : all) {
            if (!is_kin(one)) break;
            if (&one == &other || !is_kin(other) || !begins_within(*one.resource, *other.resource)) continue;
            const auto first = std::ranges::find_if(all, is_kin);
            seen.first_use = static_cast<int>(first - all.begin());
            seen.start = static_cast<std::int64_t>(start - first->resource->storage.second);
            return;
        }
    }
}

SeenArgument read(const std::vector<SetArgument>& all, std::size_t index, Reading reading) {
    const SetArgument& argument = all[index];
    const SeenArgument& value = argument.seen;
    if (reading == Reading::value) return value;
    if (reading == Reading::size_only || value.contents.size() != sizeof(void*))
        return {value.kind, value.bytes};
    if (value.contents.find_first_not_of('\0') == std::string::npos) return {SeenArgument::no_value};
    if (!argument.resource) return {SeenArgument::stranger};
    if (argument.resource->is_released) return {SeenArgument::released};
    SeenArgument seen = argument.resource->seen;
    if (seen.kind == SeenArgument::buffer) place_among(all, index, seen);
    if (seen.kind != SeenArgument::image) return seen;
    while (!all[seen.first_use].resource ||
           all[seen.first_use].resource->storage != argument.resource->storage)
        ++seen.first_use;
    return seen;
}

/// Returns nothing if the watch could not be told.
std::optional<Ruling> report(cl_command_queue queue, cl_kernel kernel, const std::optional<NDRange>& range) {
    constexpr std::size_t most_remembered = 1 << 14;
    const std::shared_ptr<KernelRecord> record = Kernels::find(kernel);
    if (!record) return std::nullopt;
    auto* device = info<cl_device_id>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
    const auto known = device != nullptr ? introduce(kernel, *record, device) : nullptr;
    if (!known) return std::nullopt;

    SeenLaunch launch{known->id};
    auto* context = info<cl_context>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
    auto& rulings = everlasting<Rulings>();
    Rulings forgotten;  // they call the driver as they go, so they outlast the lock
    auto held = lock();
    if (const std::size_t count = record->arguments.size(); known->is_checked) {
        launch.range = range;
        launch.arguments.reserve(count);
        for (std::size_t i = 0; i < count; ++i)
            launch.arguments.push_back(read(
                record->arguments, i, i < known->readings.size() ? known->readings[i] : Reading::size_only));
    }
    for (auto [at, end] = rulings.equal_range(launch); at != end; ++at) {
        if (at->second.guarded && at->second.context != context) continue;
        count_repeat(at->second.counter);
        return at->second;
    }
    held.unlock();
    std::optional<Reply> reply = ask(launch);
    if (!reply) return std::nullopt;
    Ruling ruling{reply->id, reply->blocks, context};
    if (reply->guard) ruling.guarded = std::make_shared<GuardedKernel>(std::move(*reply->guard));
    held.lock();
    if (rulings.size() == most_remembered) forgotten.swap(rulings);
    if (reply->id >= 0) rulings.emplace(std::move(launch), ruling);
    ruling.record = std::move(reply->record);
    return ruling;
}

std::optional<NDRange> range_of(cl_uint dimensions, const size_t* offset, const size_t* global,
                                const size_t* local) {
    if (dimensions < 1 || dimensions > 3) return std::nullopt;
    const auto extent = [&](const size_t* sides, std::int64_t otherwise, std::int64_t beyond) {
        Extent all{beyond, beyond, beyond};
        for (cl_uint axis = 0; axis < dimensions; ++axis)
            all[axis] = sides != nullptr ? static_cast<std::int64_t>(std::min<size_t>(sides[axis], INT64_MAX))
                                         : otherwise;
        return all;
    };
    NDRange range{static_cast<int>(dimensions), extent(global, 0, 1), std::nullopt, extent(offset, 0, 0)};
    if (local != nullptr) range.local = extent(local, 1, 1);
    return range;
}

cl_int carry_out(const Enqueue& call, const std::optional<NDRange>& range) {
    if (call.queue == nullptr || call.kernel == nullptr)
        return call.as_it_came();  // the driver will refuse it
    std::optional<Ruling> ruling;
    quietly([&] { ruling = report(call.queue, call.kernel, range); });
    if (!ruling) count_lost();
    if (ruling && ruling->blocks) return CL_INVALID_OPERATION;
    const auto enqueue = [&] {
        return ruling && ruling->guarded ? ruling->guarded->enqueue(call) : call.as_it_came();
    };
    return ruling && ruling->record ? record(call, *ruling->record, std::cref(enqueue)) : enqueue();
}

}  // namespace

void hook_launches(cl_icd_dispatch& table) {
    table.clEnqueueNDRangeKernel = [](cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                      const size_t* offset, const size_t* global, const size_t* local,
                                      cl_uint waits, const cl_event* wait_list, cl_event* event) {
        const auto make = [&](cl_kernel which, cl_event* done) {
            return driver().clEnqueueNDRangeKernel(queue, which, dimensions, offset, global, local, waits,
                                                   wait_list, done);
        };
        return carry_out({queue, kernel, waits, wait_list, event, std::cref(make)},
                         range_of(dimensions, offset, global, local));
    };
    table.clEnqueueTask = [](cl_command_queue queue, cl_kernel kernel, cl_uint waits,
                             const cl_event* wait_list, cl_event* event) {
        const auto make = [&](cl_kernel which, cl_event* done) {
            return driver().clEnqueueTask(queue, which, waits, wait_list, done);
        };
        return carry_out({queue, kernel, waits, wait_list, event, std::cref(make)},
                         NDRange{.dimensions = 1, .local = Extent{1, 1, 1}});
    };
}

}  // namespace pixvet::layer
