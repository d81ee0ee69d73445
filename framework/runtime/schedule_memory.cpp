#include "runtime/schedule_memory.hpp"

#include "support/stopwatch.hpp"

namespace pixvet {
namespace {

cl::Buffer allocate_buffer(Device& device, const BufferPlan& plan) {
    return device.watch(
        "an allocation", [&context = device.context(), bytes = plan.bytes, data = plan.contents]() mutable {
            return data.empty()
                       ? cl::Buffer(context, CL_MEM_READ_WRITE, bytes)
                       : cl::Buffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, data.data());
        });
}

}  // namespace

void ScheduleMemory::allocate(const Schedule& schedule) {
    for (const Allocation& wanted : schedule.memory) {
        if (const auto* storage = std::get_if<Storage>(&wanted))
            memory_.push_back(
                images_.try_emplace(std::ssize(memory_), device_, *storage).first->second.memory());
        else
            memory_.push_back(allocate_buffer(device_, std::get<BufferPlan>(wanted)));
    }
    for (const MemoryId id : schedule.allocation_of)
        by_plan_.push_back(id == StoredImage::nowhere ? cl::Memory() : memory_[id]);
}

void ScheduleMemory::enqueue(const Fill& fill, float marker) {
    if (const auto found = images_.find(fill.memory); found != images_.end())
        return found->second.fill(fill.with_marker ? marker : 0);
    device_.post("a fill", [&filled = memory_[fill.memory]](const cl::CommandQueue& queue) {
        const cl::Buffer buffer(filled(), true);
        queue.enqueueFillBuffer(buffer, cl_uchar{0}, 0, buffer.getInfo<CL_MEM_SIZE>());
    });
}

void ScheduleMemory::enqueue(const Conversion& conversion) {
    image(conversion.to).copy_from(image(conversion.from));
}

double milliseconds_of(Device& device, cl::Event& done, const std::function<void(cl::Event*)>& enqueue) {
    const Stopwatch stopwatch;
    done = cl::Event();
    enqueue(&done);
    device.finish();
    if (done() == nullptr) return stopwatch.milliseconds();
    return 1e-6 * static_cast<double>(done.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                                      done.getProfilingInfo<CL_PROFILING_COMMAND_START>());
}

}  // namespace pixvet
