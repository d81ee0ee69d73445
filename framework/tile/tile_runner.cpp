#include "tile/tile_runner.hpp"

#include <fmt/core.h>

#include "run/dispatch.hpp"
#include "run/placement.hpp"
#include "run/schedule_memory.hpp"
#include "tile/lowered_tiles.hpp"
#include "tile/window_transfer.hpp"

namespace pixvet {
namespace {

using LoweredLaunches = std::map<std::size_t, LoweredTiles>;

LoweredLaunches survey_lowered(const Runner& runner, const WholePlan& plan, const Cutter& cutter,
                               const TileChoice& choice) {
    LoweredLaunches all;
    for (const auto& [index, lowered] : plan.groups) all.try_emplace(index, lowered, runner.device_info());
    for (int row = 0; row < choice.grid.rows() && !all.empty(); ++row) {
        for (int column = 0; column < choice.grid.columns(); ++column) {
            const Cut cut = cutter.cut(choice.grid.windows(column, row));
            const std::vector<Window> windows = choice.layout.place(cut);
            for (auto& [index, tiles] : all)
                if (!cut.items[index].empty()) tiles.hold(cut.items[index], windows);
        }
    }
    // No tile needs such a launch, but the schedule has a step for each.
    const std::vector<Window> corners = choice.layout.place(cutter.cut({}));
    for (auto& [index, tiles] : all)
        if (tiles.is_idle()) tiles.hold(Window::of({1, 1}), corners);
    return all;
}

/// Makes the schedule that a tile runs, from that of the whole images.
class Narrower {
public:
    Narrower(Runner& runner, const WholePlan& plan, const WindowLayout& layout, const RunSettings& settings,
             const LoweredLaunches& lowered)
        : runner_(runner),
          plan_(plan),
          layout_(layout),
          settings_(settings),
          lowered_(lowered),
          memory_(plan.memory) {
        for (std::size_t image = 0; image < memory_.size(); ++image)
            if (auto* storage = std::get_if<Storage>(&memory_[image])) storage->size = layout.size(image);
    }

    Schedule narrow() {
        Schedule schedule = plan_.schedule;
        for (ScheduledStage& stage : schedule.stages) {
            try {
                narrow(stage);
            } catch (const RefusedError& error) {
                throw RefusedError(fmt::format("{}: {}", stage.use.text, error.what()));
            }
        }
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
    const WindowLayout& layout_;
    const RunSettings& settings_;
    const LoweredLaunches& lowered_;
    MemoryPlan memory_;
    std::size_t count_ = 0;
    std::vector<std::size_t> origins_;
};

CheckedTile admit_tile(const CutLaunch& launch, const Window& items, const std::vector<Window>& windows) {
    std::vector<Window> own(launch.checked->signature().parameters.size());
    for (const ImageParameter& image : launch.images)
        if (!image.is_whole) own[image.index] = windows[image.image];
    return launch.footprints.admit(items, std::move(own));
}

}  // namespace

struct TileRunner::Resources {
    /// Returns false if the launch has no part in this tile.
    bool move(std::size_t launch, const Cutter& cutter, const Cut& cut, const std::vector<Window>& windows) {
        const std::size_t origin = origins[launch];
        const Window& items = cut.items[origin];
        if (items.empty()) return false;
        const CutLaunch& whole = cutter.launches()[origin];
        if (whole.kind == CutLaunch::shifted) dispatches[launch].move_to(admit_tile(whole, items, windows));
        if (whole.kind == CutLaunch::lowered) lowered.at(origin).move(dispatches[launch], items, windows);
        return true;
    }

    /// Takes all, so that none is left for the next run.
    void throw_first_failure(const Cutter& cutter) {
        std::string failure;
        for (std::size_t i = 0; i < dispatches.size(); ++i) {
            const FilterUse& use = *cutter.launches()[origins[i]].use;
            const std::optional<RefusedError> error =
                dispatches[i].take_failure(use.entry->source != nullptr);
            if (error && failure.empty()) failure = use.text + ": " + error->what();
        }
        if (!failure.empty()) throw RefusedError(failure);
    }

    Device& device;
    LoweredLaunches lowered;
    ScheduleMemory memory{device};
    std::vector<std::size_t> origins;
    std::vector<Dispatch> dispatches;
    cl::Event timed;
};

TileRunner::TileRunner(Runner& runner, const WholePlan& plan, const Cutter& cutter, const TileChoice& choice,
                       const RunSettings& settings)
    : plan_(plan),
      cutter_(cutter),
      choice_(choice),
      resources_(
          runner.device().hold(Resources{runner.device(), survey_lowered(runner, plan, cutter, choice)})) {
    Narrower narrower(runner, plan, choice.layout, settings, resources_->lowered);
    schedule_ = narrower.narrow();
    resources_->origins = narrower.origins();

    const std::vector<Window> corners = choice.layout.place(cutter.cut({}));
    with_driver([&] {
        auto& [device, lowered, memory, origins, dispatches, timed] = *resources_;
        memory.allocate(schedule_);
        for (const ScheduledStage& stage : schedule_.stages) {
            for (const Step& step : stage.steps) {
                const auto* checked = std::get_if<CheckedLaunch>(&step);
                if (checked == nullptr) continue;
                if (const CutLaunch& whole = cutter.launches()[origins[dispatches.size()]];
                    whole.kind == CutLaunch::shifted)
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

void TileRunner::run_steps(const Cut& cut, const std::vector<Window>& windows) {
    Resources& held = *resources_;
    std::size_t launch = 0;
    for (std::size_t stage = 0; stage < schedule_.stages.size(); ++stage) {
        const std::vector<Step>& steps = schedule_.stages[stage].steps;
        for (std::size_t i = 0; i < steps.size(); ++i) {
            if (std::holds_alternative<CheckedLaunch>(steps[i]) &&
                !held.move(launch++, cutter_, cut, windows))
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
    held.throw_first_failure(cutter_);
}

void TileRunner::run(int column, int row, std::span<const ImageView> inputs,
                     std::span<const MutableView> outputs) {
    const std::vector<Window> tiles = choice_.grid.windows(column, row);
    const Cut cut = cutter_.cut(tiles);
    const std::vector<Window> windows = choice_.layout.place(cut);
    const auto window_of = [&](const StoredImage& stored, const StoredImage& whole) {
        return DeviceWindow{resources_->device, resources_->memory.image(stored.memory).shared(),
                            std::get<Storage>(schedule_.memory[stored.memory]),
                            windows[number_of(whole.memory)]};
    };
    with_driver([&] {
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            const StoredImage& whole = plan_.schedule.inputs[i];
            upload_part(window_of(schedule_.inputs[i], whole), cut.needed[number_of(whole.memory)],
                        inputs[i]);
        }
        run_steps(cut, windows);
        for (std::size_t i = 0; i < outputs.size(); ++i)
            download_part(window_of(schedule_.outputs[i], plan_.schedule.outputs[i]), tiles[i], outputs[i]);
    });
}

}  // namespace pixvet
