#include "runtime/api/chain_state.hpp"

#include "device/device.hpp"

namespace pixvet {
namespace {

/// Whether it is the kind that a caller gets without naming one.
bool has_default_kind(const ImageInfo& info) {
    return info.alpha == Alpha::straight || (info.alpha == Alpha::data && info.layout == Layout::gray_alpha);
}

std::vector<cl::Event> events_of(std::span<_cl_event* const> handles) {
    std::vector<cl::Event> events;
    for (cl_event handle : handles) {
        if (handle == nullptr) throw InputError("an event that the run is to follow is null");
        events.emplace_back(handle, true);
    }
    return events;
}

/// What a run on a lane holds of the application's. However that ends, the application's queue goes on.
struct HeldForLane {
    HeldForLane(const RunEnds& ends, cl::Event start, cl::UserEvent end)
        : before(std::move(start)), ended(std::move(end)) {
        const auto hold = [&](const auto& all) {
            for (const auto& one : all)
                if (const auto* view = std::get_if<DeviceView>(&one)) memory.emplace_back(view->memory, true);
        };
        hold(ends.inputs);
        hold(ends.outputs);
    }

    void release_queue() const {
        if (ended() != nullptr) clSetUserEventStatus(ended(), CL_COMPLETE);
    }

    cl::Event before;
    cl::UserEvent ended;
    std::vector<cl::Memory> memory;
};

}  // namespace

Pending::State::~State() {
    if (event() == nullptr && on_lane.valid()) on_lane.wait();
    if (is_abandoned && *is_abandoned) event() = nullptr;  // a release may block
}

Pipeline& PreparedChain::State::Instance::ready_for(const Version& version, std::uint64_t frame) {
    if (pipeline.plan() != version.plan.get()) pipeline.prepare(version.plan);
    pipeline.set_frame(frame);
    return pipeline;
}

PreparedChain::State::State(std::shared_ptr<detail::EngineState> owner, Chain chain,
                            std::vector<ImageInfo> infos)
    : inputs(inputs_of(chain)),
      outputs(outputs_of(chain)),
      engine_(std::move(owner)),
      infos_(std::move(infos)) {
    const std::lock_guard lock(engine_->turn);
    own_.emplace(engine_->runner);
    try {
        install(std::move(chain));
    } catch (...) {
        own_.reset();
        throw;
    }
}

PreparedChain::State::~State() {
    for (const auto& [index, lane] : used_lanes_)
        lane->add([&instance = on_lanes_[index]](Runner& /*runner*/) { instance.reset(); }).wait();
    const std::lock_guard lock(engine_->turn);
    own_.reset();
}

std::shared_ptr<const PreparedChain::State::Version> PreparedChain::State::version() const {
    const std::lock_guard lock(mutex_);
    return version_;
}

void PreparedChain::State::install(Chain chain) {
    Runner& runner = engine_->runner;
    const auto made = std::make_shared<Version>(Version{std::move(chain)});
    made->plan = plan_chain(runner, made->chain, infos_, engine_->settings);
    const std::int64_t bytes = bytes_of_images(own_->ready_for(*made, 0).schedule().memory) + 1;
    made->lanes = static_cast<int>(
        std::clamp<std::int64_t>(Capacity::of(runner).memory_bytes / bytes - 1, 1, Lane::most));
    const std::lock_guard lock(mutex_);
    version_ = made;
}

void PreparedChain::State::change(const std::function<Chain(const Chain&)>& edit) {
    const std::lock_guard lock(engine_->turn);
    has_run_ = false;
    install(edit(version()->chain));
}

bool PreparedChain::State::accept(RunEnds& ends, const Version& version) const {
    const Schedule& schedule = version.plan->schedule;
    for (std::size_t i = 0; i < ends.inputs.size(); ++i)
        if (auto* view = std::get_if<ImageView>(&ends.inputs[i]);
            view != nullptr && has_default_kind(view->info))
            view->info.alpha = schedule.inputs[i].info.alpha;
    for (std::size_t i = 0; i < ends.outputs.size(); ++i)
        if (auto* view = std::get_if<MutableView>(&ends.outputs[i]))
            view->info.alpha = schedule.outputs[i].info.alpha;
    engine_->runner.device().require_usable();
    return require_ends(ends.inputs, ends.outputs, schedule, engine_->runner.device());
}

void PreparedChain::State::run(RunEnds ends) {
    const std::lock_guard lock(engine_->turn);
    const std::shared_ptr<const Version> current = version();
    accept(ends, *current);
    has_run_ = false;
    own_->samples.run(own_->ready_for(*current, frames_++), current->chain, std::move(ends.inputs),
                      std::move(ends.outputs));
    has_run_ = true;
}

ByLabel<Value> PreparedChain::State::values() {
    const std::lock_guard lock(engine_->turn);
    if (!has_run_) throw InputError("the chain has values only after a run() that has succeeded");
    ByLabel<Value> all;
    for (MeasuredValue& measured : own_->pipeline.download_values())
        all[measured.name] = std::move(measured.value);
    return all;
}

std::future<void> PreparedChain::State::run_on_lane(const std::shared_ptr<const Version>& version,
                                                    RunEnds ends, const cl::Event& before,
                                                    const cl::UserEvent& ended) {
    const std::lock_guard lock(mutex_);
    const auto [index, lane] = engine_->choose_lane(version->lanes);
    used_lanes_[index] = &lane;
    const auto held = std::make_shared<const HeldForLane>(ends, before, ended);
    return lane.add([&instance = on_lanes_[index], version, frame = frames_++, ends = std::move(ends),
                     held](Runner& runner) {
        const std::unique_ptr<const HeldForLane, void (*)(const HeldForLane*)> ending(
            held.get(), [](const HeldForLane* one) { one->release_queue(); });
        if (!instance) instance.emplace(runner);
        Pipeline& pipeline = instance->ready_for(*version, frame);
        // No timeout would do for this: it follows any number of earlier runs, and the application's own
        // events.
        if (held->before() != nullptr) with_driver([&] { held->before.wait(); });
        instance->samples.run(pipeline, version->chain, ends.inputs, ends.outputs);
    });
}

std::unique_ptr<Pending::State> PreparedChain::State::submit(RunEnds ends,
                                                             std::span<_cl_event* const> after) {
    const std::shared_ptr<const Version> current = version();
    const bool is_on_host = accept(ends, *current);
    Device& device = engine_->runner.device();
    auto pending = std::make_unique<Pending::State>();
    pending->is_abandoned = device.abandonment();
    if (is_on_host && !device.is_adopted()) {
        pending->on_lane = run_on_lane(current, std::move(ends), {}, {});
        return pending;
    }
    const std::lock_guard lock(engine_->turn);
    with_driver([&] {
        const cl::CommandQueue& queue = device.queue();
        if (const std::vector<cl::Event> events = events_of(after); !events.empty())
            queue.enqueueBarrierWithWaitList(&events);
        if (!is_on_host && own_->ready_for(*current, frames_).is_sure_to_end()) {
            has_run_ = false;
            own_->ready_for(*current, frames_++).run_later(ends.inputs, ends.outputs);
            queue.enqueueMarkerWithWaitList(nullptr, &pending->event);
        } else {
            // Only the host can hold an output back from a launch that was stopped.
            cl::Event before;
            queue.enqueueMarkerWithWaitList(nullptr, &before);
            queue.flush();
            const cl::UserEvent ended = is_on_host ? cl::UserEvent() : cl::UserEvent(device.context());
            pending->on_lane = run_on_lane(current, std::move(ends), before, ended);
            const std::vector<cl::Event> gate{ended};
            if (!is_on_host) queue.enqueueBarrierWithWaitList(&gate, &pending->event);
        }
        queue.flush();
    });
    return pending;
}

}  // namespace pixvet
