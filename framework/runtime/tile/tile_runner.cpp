#include "runtime/tile/tile_runner.hpp"

#include <fmt/core.h>

#include "runtime/dispatch.hpp"
#include "runtime/placement.hpp"
#include "runtime/schedule_memory.hpp"
#include "runtime/tile/lowered_tiles.hpp"

namespace pixvet {
namespace {

using TilesByLaunch = std::map<std::size_t, LoweredTiles>;

TilesByLaunch survey_lowered(const Runner& runner, const WholePlan& plan, const BoundsInference& inference,
                             const TileChoice& choice) {
    TilesByLaunch all;
    for (const auto& [index, lowered] : plan.lowered) all.try_emplace(index, lowered, runner.device_info());
    const auto hold = [&](const TileBounds& bounds) {
        const std::vector<Rect> regions = choice.layout.place(bounds);
        for (auto& [index, tiles] : all)
            if (!bounds.items[index].empty()) tiles.hold(bounds.items[index], regions);
    };
    for (int row = 0; row < choice.grid.rows() && !all.empty(); ++row)
        for (int column = 0; column < choice.grid.columns(); ++column)
            hold(inference.infer(choice.grid.regions(column, row)));
    hold(inference.tail());
    // No tile needs such a launch, but the schedule has a step for each.
    const std::vector<Rect> corners = choice.layout.place(inference.infer({}));
    for (auto& [index, tiles] : all)
        if (tiles.is_idle()) tiles.hold(Rect::of({1, 1}), corners);
    return all;
}

/// Makes the schedule that a tile runs, from that of the whole images.
class Narrower {
public:
    Narrower(Runner& runner, const WholePlan& plan, const RegionLayout& layout, const RunSettings& settings,
             const TilesByLaunch& lowered)
        : runner_(runner),
          plan_(plan),
          layout_(layout),
          settings_(settings),
          lowered_(lowered),
          memory_(plan.memory) {
        for (std::size_t image = 0; image < memory_.size(); ++image)
            if (auto* storage = std::get_if<Storage>(&memory_[image])) storage->size = layout.size(image);
    }

    /// If the cut has a tail, its targets follow the inputs, so that no other image shares their memory.
    Schedule narrow(const Cut& cut) {
        Schedule schedule = plan_.schedule;
        for (ScheduledStage& stage : schedule.stages) {
            try {
                narrow(stage);
            } catch (const RefusedError& error) {
                throw error.in_stage(stage.use.text);
            }
        }
        if (cut.has_tail()) std::ranges::copy(cut.targets, std::back_inserter(schedule.inputs));
        place_in_memory(schedule, std::move(memory_));
        return schedule;
    }

    /// For each step that is a launch: the plan's launch whose work it does.
    const std::vector<std::size_t>& origins() const { return origins_; }

private:
    void narrow(ScheduledStage& stage) {
        std::vector<Step> steps = std::exchange(stage.steps, {});
        auto step = steps.begin();
        for (WrittenLaunch& written : std::exchange(stage.launches, {})) {
            const std::size_t index = count_++;
            if (written.fate == WrittenLaunch::fused) {
                stage.launches.push_back(std::move(written));
                continue;
            }
            for (; !std::holds_alternative<CheckedLaunch>(*step); ++step) stage.steps.push_back(*step);
            ++step;
            if (plan_.stands_in(index)) {
                add_tuned(index, stage);
                continue;
            }
            stage.steps.emplace_back(written.fate == WrittenLaunch::lowered ? lowered_.at(index).admit()
                                                                            : written.checked);
            stage.launches.push_back(std::move(written));
            origins_.push_back(index);
        }
    }

    /// They take the place of the last of the plain launches, which has work whenever they do.
    void add_tuned(std::size_t index, ScheduledStage& stage) {
        for (const StencilUse& stencil : plan_.stencils) {
            if (stencil.first + stencil.count != index + 1) continue;
            ScheduledStage tuned =
                plan_stencil(runner_, stencil, layout_.size(*stencil.input.number), settings_, memory_);
            origins_.insert(origins_.end(), tuned.launches.size(), index);
            std::ranges::move(tuned.steps, std::back_inserter(stage.steps));
            std::ranges::move(tuned.launches, std::back_inserter(stage.launches));
        }
    }

    Runner& runner_;
    const WholePlan& plan_;
    const RegionLayout& layout_;
    const RunSettings& settings_;
    const TilesByLaunch& lowered_;
    MemoryPlan memory_;
    std::size_t count_ = 0;
    std::vector<std::size_t> origins_;
};

CheckedTile admit_tile(const TiledLaunch& launch, const Rect& items, const std::vector<Rect>& regions) {
    std::vector<Rect> own(launch.checked->signature().parameters.size());
    for (const ImageParameter& image : launch.images)
        if (!image.is_whole) own[image.index] = regions[image.image];
    return launch.footprints.admit(items, std::move(own));
}

}  // namespace

struct TileRunner::Resources {
    /// Returns false if the launch has no part in this tile.
    bool move(std::size_t launch, const BoundsInference& inference, const TileBounds& bounds,
              const std::vector<Rect>& regions) {
        const std::size_t origin = origins[launch];
        const Rect& items = bounds.items[origin];
        if (items.empty()) return false;
        const TiledLaunch& whole = inference.launches()[origin];
        if (whole.kind == TiledLaunch::shifted) dispatches[launch].move_to(admit_tile(whole, items, regions));
        if (whole.kind == TiledLaunch::lowered) lowered.at(origin).move(dispatches[launch], items, regions);
        return true;
    }

    /// Takes all, so that none is left for the next run.
    void throw_first_failure(const BoundsInference& inference) {
        std::optional<RefusedError> failure;
        for (std::size_t i = 0; i < dispatches.size(); ++i) {
            const FilterUse& use = *inference.launches()[origins[i]].use;
            const std::optional<RefusedError> error =
                dispatches[i].take_failure(use.entry->source != nullptr);
            if (error && !failure) failure = error->in_stage(use.text);
        }
        if (failure) throw RefusedError(*failure);
    }

    Device& device;
    TilesByLaunch lowered;
    ScheduleMemory memory{device};
    std::vector<std::size_t> origins;
    std::vector<Dispatch> dispatches;
    cl::Event timed;
};

TileRunner::TileRunner(Runner& runner, const WholePlan& plan, const BoundsInference& inference,
                       const TileChoice& choice, const RunSettings& settings)
    : plan_(plan),
      inference_(inference),
      choice_(choice),
      resources_(
          runner.device().hold(Resources{runner.device(), survey_lowered(runner, plan, inference, choice)})) {
    Narrower narrower(runner, plan, choice.layout, settings, resources_->lowered);
    schedule_ = narrower.narrow(inference.cut());
    for (const StoredImage& target : std::span(schedule_.inputs).subspan(plan.schedule.inputs.size()))
        collected_.push_back({target.memory, Image(target.info)});
    schedule_.inputs.resize(plan.schedule.inputs.size());
    resources_->origins = narrower.origins();

    const std::vector<Rect> corners = choice.layout.place(inference.infer({}));
    with_driver([&] {
        auto& [device, lowered, memory, origins, dispatches, timed] = *resources_;
        memory.allocate(schedule_);
        for (const ScheduledStage& stage : schedule_.stages) {
            for (const Step& step : stage.steps) {
                const auto* checked = std::get_if<CheckedLaunch>(&step);
                if (checked == nullptr) continue;
                if (const TiledLaunch& whole = inference.launches()[origins[dispatches.size()]];
                    whole.kind == TiledLaunch::shifted)
                    dispatches.emplace_back(runner, admit_tile(whole, {}, corners), memory.by_plan());
                else
                    dispatches.emplace_back(runner, *checked, memory.by_plan());
            }
        }
    });
}

void TileRunner::set_frame(std::uint64_t frame) {
    with_driver([&] {
        for (Dispatch& dispatch : resources_->dispatches) dispatch.set_frame(frame);
    });
}

void TileRunner::start_timing() {
    milliseconds_.clear();
    for (const ScheduledStage& stage : schedule_.stages) milliseconds_.emplace_back(stage.steps.size());
}

void TileRunner::run_steps(const TileBounds& bounds, const std::vector<Rect>& regions) {
    Resources& held = *resources_;
    std::size_t launch = 0;
    for (std::size_t stage = 0; stage < schedule_.stages.size(); ++stage) {
        const std::vector<Step>& steps = schedule_.stages[stage].steps;
        for (std::size_t i = 0; i < steps.size(); ++i) {
            // A fill or a copy is for the launch that follows it.
            const bool is_in_tail = held.origins.at(launch) >= inference_.cut().head;
            if (std::holds_alternative<CheckedLaunch>(steps[i])
                    ? !held.move(launch++, inference_, bounds, regions)
                    : is_in_tail != bounds.is_tail)
                continue;
            const auto enqueue = [&](cl::Event* done) {
                if (const auto* fill = std::get_if<Fill>(&steps[i]))
                    held.memory.enqueue(*fill, 0);
                else if (const auto* conversion = std::get_if<Conversion>(&steps[i]))
                    held.memory.enqueue(*conversion);
                else
                    held.dispatches[launch - 1].enqueue(done);
            };
            if (milliseconds_.empty())
                enqueue(nullptr);
            else
                milliseconds_[stage][i] += milliseconds_of(held.device, held.timed, enqueue);
        }
    }
    held.device.finish();
    held.throw_first_failure(inference_);
}

DeviceRegion TileRunner::region_in(MemoryId allocation, const Rect& place) const {
    return {resources_->device, resources_->memory.image(allocation).shared(),
            std::get<Storage>(schedule_.memory[allocation]), place};
}

void TileRunner::upload_inputs(const TileBounds& bounds, const std::vector<Rect>& regions,
                               std::span<const ImageView> inputs) {
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const std::size_t image = number_of(plan_.schedule.inputs[i].memory);
        upload_part(region_in(schedule_.inputs[i].memory, regions[image]), bounds.needed[image], inputs[i]);
    }
}

void TileRunner::run(int column, int row, std::span<const ImageView> inputs,
                     std::span<const MutableView> outputs) {
    const std::vector<Rect> tiles = choice_.grid.regions(column, row);
    const TileBounds bounds = inference_.infer(tiles);
    const std::vector<Rect> regions = choice_.layout.place(bounds);
    const Cut& cut = inference_.cut();
    with_driver([&] {
        upload_inputs(bounds, regions, inputs);
        run_steps(bounds, regions);
        for (std::size_t i = 0; i < cut.targets.size(); ++i) {
            const Rect& place = regions[number_of(cut.targets[i].memory)];
            if (cut.has_tail())
                download_part(region_in(collected_[i].allocation, place), tiles[i], collected_[i].pixels);
            else
                download_part(region_in(schedule_.outputs[i].memory, place), tiles[i], outputs[i]);
        }
    });
}

void TileRunner::run_tail(std::span<const ImageView> inputs, std::span<const MutableView> outputs) {
    if (!inference_.cut().has_tail()) return;
    const TileBounds bounds = inference_.tail();
    const std::vector<Rect> regions = choice_.layout.place(bounds);
    with_driver([&] {
        upload_inputs(bounds, regions, inputs);
        for (const auto& [allocation, pixels] : collected_) {
            const Rect all = Rect::of(pixels.info().size);
            upload_part(region_in(allocation, all), all, pixels);
        }
        run_steps(bounds, regions);
        for (std::size_t i = 0; i < outputs.size(); ++i) {
            const Rect all = Rect::of(outputs[i].info.size);
            download_part(region_in(schedule_.outputs[i].memory, all), all, outputs[i]);
        }
    });
}

}  // namespace pixvet
