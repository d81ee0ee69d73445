#include "jobs/workers.hpp"

#include <fmt/format.h>

#include "device/several.hpp"
#include "jobs/explain.hpp"
#include "runtime/api/catalogue.hpp"
#include "runtime/tile/fallback.hpp"
#include "support/parallel.hpp"

namespace pixvet {

Runner& Worker::runner() {
    if (!runner_) {
        runner_.emplace(device_).set_timeout(Seconds(task_.options.engine.timeout_seconds));
        runner_->allow_unproven(task_.options.engine.allow_unproven);
    }
    return *runner_;
}

Pipeline& Worker::prepare(const ImageInfo& input, const SideInputs& sides, JobLog& log) {
    if (!pipeline_ || prepared_for_ != input) {
        pipeline_.emplace(runner(), task_.chain, task_.infos_with(input), task_.settings());
        prepared_for_ = input;
        uploaded_.assign(sides.size(), nullptr);
        announce(pipeline_->schedule(), log);
    }
    for (std::size_t i = 0; i < sides.size() && !task_.runs_in_stages(); ++i) {
        if (sides[i] != uploaded_[i]) pipeline_->upload(sides[i]->image, i);
        uploaded_[i] = sides[i];
    }
    return *pipeline_;
}

std::unique_ptr<TiledPipeline> Worker::prepare_tiles(const ImageInfo& input, const TileSettings& tiles,
                                                     JobLog& log) {
    if (pipeline_ && prepared_for_ == input) return nullptr;
    clear();
    auto tiled =
        TiledPipeline::if_needed(runner(), task_.chain, task_.infos_with(input), task_.settings(), tiles);
    if (tiled) announce(tiled->schedule(), log);
    return tiled;
}

std::unique_ptr<TiledPipeline> Worker::prepare_smaller_tiles(const ImageInfo& input, TileSettings& tiles,
                                                             const OutOfMemory& failure, JobLog& log) {
    clear();
    auto tiled =
        with_less_memory(runner(), task_.chain, task_.infos_with(input), task_.settings(), tiles, failure);
    announce(tiled->schedule(), log);
    return tiled;
}

void Worker::fall_back(const ImageInfo& input, const OutOfMemory& failure, JobLog& log) {
    fallback_.reset();
    fallback_ = prepare_smaller_tiles(input, fallback_tiles_, failure, log);
}

void Worker::announce(const Schedule& schedule, JobLog& log) {
    log.notices = notices_of(schedule);
    if (!task_.options.dump_kernels.empty()) dump_kernels(runner(), schedule, task_.options.dump_kernels);
}

Workers::Workers(const RunTask& task)
    : task_(task), devices_(choose_devices(list_devices(), task.options.engine.device)) {
    for (const DeviceInfo& device : devices_) {
        auto worker = std::make_unique<Worker>(task, device);
        if (&device == devices_.data()) worker->runner();
        pool_.add(std::move(worker));
    }
    for (const DeviceInfo& device : devices_) task.notify.device(description_of(device));
}

std::string Workers::names() const {
    std::string text;
    for (const DeviceInfo& device : devices_) text += (text.empty() ? "" : ", ") + device.name;
    return text;
}

void Workers::grow_if_short(const DeviceInfo& device) {
    // On a CPU, a worker's own work is that of one core, and takes as long as its kernels do.
    const int most = device.kind == DeviceInfo::cpu ? std::max(2, usable_cores()) : 3;
    const std::lock_guard lock(mutex_);
    if (int& added = added_[device.index]; added + 1 < most && pool_.is_short()) {
        ++added;
        pool_.add(std::make_unique<Worker>(task_, device));
    }
}

}  // namespace pixvet
