#include "jobs/workers.hpp"

#include <fmt/format.h>

#include "device/device.hpp"
#include "device/several.hpp"
#include "jobs/explain.hpp"
#include "runtime/api/catalogue.hpp"
#include "support/parallel.hpp"

namespace pixvet {

Runner& Worker::runner() {
    if (!runner_) {
        runner_.emplace(device_).set_timeout(Seconds(task_.options.engine.timeout_seconds));
        runner_->allow_unproven(task_.options.engine.allow_unproven);
        runner_->device().on_compile(
            [&notify = task_.notify](int done, int total) { notify.compiled(done, total); });
    }
    return *runner_;
}

Pipeline& Worker::prepare(const Chain& chain, const std::vector<ImageInfo>& inputs, const TileSettings& tiles,
                          JobLog& log) {
    if (!pipeline_) pipeline_.emplace(runner());
    std::string text;  // a file may change the values of its chain
    for (const FilterUse& use : chain) text += use.text + ",";
    if (pipeline_->plan() != nullptr && prepared_for_ == std::pair(text, inputs) &&
        streams_ == tiles.held_pixels.has_value())
        return *pipeline_;
    pipeline_->prepare(plan_chain(runner(), chain, inputs, task_.settings()), tiles);
    prepared_for_ = {text, inputs};
    streams_ = tiles.held_pixels.has_value();
    if (task_.reports_stages()) pipeline_->start_timing();
    log.notices = notices_of(pipeline_->schedule());
    if (!task_.options.dump_kernels.empty()) dump_kernels(*pipeline_, task_.options.dump_kernels);
    return *pipeline_;
}

void Worker::run(const SideInputs& sides, std::span<const ImageView> own,
                 std::span<const OutputEnd> outputs) {
    auto next = own.begin();
    std::vector<InputEnd> inputs;
    for (std::size_t i = 0; i < sides.size(); ++i) {
        inputs.emplace_back(sides[i] ? ImageView(sides[i]->image) : *next++);
        if (sides[i] && !last_sides_.empty() && sides[i] == last_sides_[i]) pipeline_->keep_input(i);
    }
    last_sides_.clear();
    pipeline_->run(inputs, outputs);
    last_sides_ = sides;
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

void Workers::grow_if_short(Worker& first) {
    const DeviceInfo& device = first.device();
    // A worker plans and checks each new size on one core. On a GPU, each also costs pinned memory.
    const int most =
        device.kind == DeviceInfo::cpu ? std::max(2, usable_cores()) : std::clamp(usable_cores() / 2, 3, 8);
    const std::lock_guard lock(mutex_);
    if (int& added = added_[device.index]; added + 1 < most && pool_.is_short()) {
        ++added;
        pool_.add(std::make_unique<Worker>(task_, first));
    }
}

}  // namespace pixvet
