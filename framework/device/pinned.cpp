#include "device/pinned.hpp"

#include <map>
#include <mutex>

#include "support/pages.hpp"

namespace pixvet {
namespace {

struct PinnedRange {
    std::weak_ptr<std::byte> memory;
    std::size_t bytes = 0;
    cl_context context = nullptr;
};

struct PinnedRanges {
    std::mutex mutex;
    std::map<std::uintptr_t, PinnedRange> by_start;
};

PinnedRanges& pinned_ranges() {
    static auto& all = *new PinnedRanges;  // a frame may be let go of at the exit
    return all;
}

/// Its queue is its own, so that mapping waits for no other work.
struct Mapping {
    cl::CommandQueue queue;
    cl::Buffer buffer;
    void* data = nullptr;
};

}  // namespace

std::shared_ptr<std::byte> allocate_pinned(Device& device, std::size_t bytes) {
    if (device.info().shares_memory) {
        const auto pages = std::make_shared<HugePages>(bytes);
        return {pages, pages->data()};
    }
    // No flag promises pinned memory. This is how NVIDIA's samples get it.
    Mapping* mapping =
        device
            .watch("an allocation",
                   [&context = device.context(), id = device.info().id, bytes] {
                       auto made = std::make_unique<Mapping>(
                           Mapping{cl::CommandQueue(context, cl::Device(id, true)),
                                   cl::Buffer(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes)});
                       made->data = made->queue.enqueueMapBuffer(made->buffer, CL_TRUE,
                                                                 CL_MAP_READ | CL_MAP_WRITE, 0, bytes);
                       return made;
                   })
            .release();
    const auto start = reinterpret_cast<std::uintptr_t>(mapping->data);
    const std::shared_ptr<std::byte> memory(
        static_cast<std::byte*>(mapping->data),
        [mapping, start, abandoned = device.abandonment()](std::byte* data) {
            if (*abandoned) return;  // a release may block
            {
                const std::lock_guard lock(pinned_ranges().mutex);
                pinned_ranges().by_start.erase(start);
            }
            clEnqueueUnmapMemObject(mapping->queue(), mapping->buffer(), data, 0, nullptr, nullptr);
            clFinish(mapping->queue());
            delete mapping;
        });
    const std::lock_guard lock(pinned_ranges().mutex);
    pinned_ranges().by_start[start] = {memory, bytes, device.context()()};
    return memory;
}

std::shared_ptr<std::byte> find_pinned(const Device& device, std::span<const std::byte> bytes) {
    const auto start = reinterpret_cast<std::uintptr_t>(bytes.data());
    auto& [mutex, by_start] = pinned_ranges();
    const std::lock_guard lock(mutex);
    auto found = by_start.upper_bound(start);
    if (found == by_start.begin()) return nullptr;
    const auto& [first, range] = *--found;
    const bool holds_all = start + bytes.size() <= first + range.bytes;
    return holds_all && range.context == device.context()() ? range.memory.lock() : nullptr;
}

}  // namespace pixvet
