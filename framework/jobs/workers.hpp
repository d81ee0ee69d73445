#pragma once

#include <map>

#include "device/out_of_memory.hpp"
#include "jobs/batch/resource_pool.hpp"
#include "jobs/job_log.hpp"
#include "jobs/task.hpp"
#include "runtime/pipeline.hpp"
#include "runtime/tile/tiled_pipeline.hpp"

namespace pixvet {

/// A device's queue, with the chain ready for the last size and format. For one thread at a time.
class Worker {
public:
    Worker(const RunTask& task, DeviceInfo device) : task_(task), device_(std::move(device)) {}

    const DeviceInfo& device() const { return device_; }
    /// The first call opens the device.
    Runner& runner();

    /// Makes a new pipeline unless the last one fits, and uploads the images of --with unless it has them.
    Pipeline& prepare(const ImageInfo& input, const SideInputs& sides, JobLog& log);
    /// Null if the job is one for prepare().
    std::unique_ptr<TiledPipeline> prepare_tiles(const ImageInfo& input, const TileSettings& tiles,
                                                 JobLog& log);
    /// As with_less_memory().
    std::unique_ptr<TiledPipeline> prepare_smaller_tiles(const ImageInfo& input, TileSettings& tiles,
                                                         const OutOfMemory& failure, JobLog& log);
    /// For a stream of frames: keeps such tiles, in place of the pipeline or of the last ones.
    void fall_back(const ImageInfo& input, const OutOfMemory& failure, JobLog& log);
    /// Null until then.
    TiledPipeline* fallback() { return fallback_.get(); }
    /// Gives back the pipeline's memory.
    void clear() { pipeline_.reset(); }

private:
    void announce(const Schedule& schedule, JobLog& log);

    const RunTask& task_;
    DeviceInfo device_;
    std::optional<Runner> runner_;
    std::optional<Pipeline> pipeline_;
    ImageInfo prepared_for_;
    SideInputs uploaded_;
    TileSettings fallback_tiles_;
    std::unique_ptr<TiledPipeline> fallback_;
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

    /// Adds a worker to a device that has done a job, if threads are waiting and it has room for one: its
    /// transfers then overlap the other's kernels.
    void grow_if_short(const DeviceInfo& device);

private:
    const RunTask& task_;
    std::vector<DeviceInfo> devices_;
    ResourcePool<Worker> pool_;
    std::mutex mutex_;
    std::map<int, int> added_;  // by the device's index
};

}  // namespace pixvet
