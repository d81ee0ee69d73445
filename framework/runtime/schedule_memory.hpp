#pragma once

#include "device/memory.hpp"
#include "runtime/schedule.hpp"

namespace pixvet {

/// What a schedule has on the device, and its steps that are no launches. It throws as the device does.
class ScheduleMemory {
public:
    explicit ScheduleMemory(Device& device) : device_(device) {}

    void allocate(const Schedule& schedule);

    /// By the ids in the launches.
    const std::vector<cl::Memory>& by_plan() const { return by_plan_; }
    DeviceImage& image(MemoryId id) { return images_.at(id); }

    /// `marker` is as for Pipeline::set_marker().
    void enqueue(const Fill& fill, float marker);
    void enqueue(const Conversion& conversion);

private:
    Device& device_;
    std::vector<cl::Memory> memory_;
    std::vector<cl::Memory> by_plan_;
    std::map<MemoryId, DeviceImage> images_;
};

/// Waits for the device. `enqueue` gets a place for a launch's event, and then the device's own time counts,
/// which leaves out the compiling that some drivers do at the first.
double milliseconds_of(Device& device, cl::Event& done, const std::function<void(cl::Event*)>& enqueue);

}  // namespace pixvet
