#pragma once

#include <map>

#include "jobs/batch/resource_pool.hpp"
#include "jobs/job_log.hpp"
#include "jobs/task.hpp"
#include "runtime/pipeline.hpp"

namespace pixvet {

/// A device's queue, with the chain ready for the last size and format. For one thread at a time.
class Worker {
public:
    Worker(const RunTask& task, DeviceInfo device) : task_(task), device_(std::move(device)) {}

    /// On another queue of the first's device.
    Worker(const RunTask& task, Worker& first)
        : task_(task), device_(first.device_), runner_(std::in_place, &first.runner()) {}

    const DeviceInfo& device() const { return device_; }
    /// The first call opens the device.
    Runner& runner();

    /// Plans the chain, unless it is ready for those inputs. It is the task's, but for its first filter.
    Pipeline& prepare(const Chain& chain, const std::vector<ImageInfo>& inputs, const TileSettings& tiles,
                      JobLog& log);
    /// Runs what has been prepared. The images of --with stay on the device for as long as they are the same.
    /// `own` has an image for each of `sides` that is null.
    void run(const SideInputs& sides, std::span<const ImageView> own, std::span<const OutputEnd> outputs);
    /// Gives back the pipeline's memory.
    void clear() { pipeline_.reset(); }

private:
    const RunTask& task_;
    DeviceInfo device_;
    std::optional<Runner> runner_;
    std::optional<Pipeline> pipeline_;
    std::pair<std::string, std::vector<ImageInfo>> prepared_for_;
    bool streams_ = false;
    SideInputs last_sides_;
};

/// The devices that --device names. Each has one worker at first, so that a cold cache is filled once.
class Workers {
public:
    using Loan = ResourcePool<Worker>::Loan;

    /// Opens the first device.
    explicit Workers(const RunTask& task);

    /// With commas between.
    std::string names() const;
    int device_count() const { return static_cast<int>(devices_.size()); }

    Loan borrow() { return pool_.borrow(); }

    /// Adds a worker beside one that has done a job, if threads are waiting and the device has room for one:
    /// its transfers then overlap the other's kernels.
    void grow_if_short(Worker& first);

private:
    const RunTask& task_;
    std::vector<DeviceInfo> devices_;
    ResourcePool<Worker> pool_;
    std::mutex mutex_;
    std::map<int, int> added_;  // by the device's index
};

}  // namespace pixvet
