#include "runtime/tile/tile_schedule.hpp"

#include <utility>

#include "runtime/placement.hpp"

namespace pixvet {
namespace {

using TilesByLaunch = std::map<std::size_t, LoweredTiles>;

TilesByLaunch survey_lowered(const Runner& runner, const ChainPlan& plan, const BoundsInference& inference,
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
    Narrower(Runner& runner, const ChainPlan& plan, const RegionLayout& layout,
             const BoundsInference& inference, const TilesByLaunch& lowered)
        : runner_(runner),
          plan_(plan),
          layout_(layout),
          inference_(inference),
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
            if (written.halo && written.fate == WrittenLaunch::as_written) {
                add_tuned(index, stage);
                continue;
            }
            written.checked = *inference_.launches()[index].checked;
            stage.steps.emplace_back(
                written.fate == WrittenLaunch::lowered ? lowered_.at(index).admit(runner_) : written.checked);
            stage.launches.push_back(std::move(written));
            origins_.push_back(index);
        }
    }

    /// They take the place of the last of those for the whole image, which has work whenever they do.
    void add_tuned(std::size_t index, ScheduledStage& stage) {
        for (const StencilUse& stencil : plan_.stencils) {
            if (stencil.first + stencil.count != index + 1) continue;
            ScheduledStage tuned =
                plan_stencil(runner_, stencil, layout_.size(*stencil.input.number), plan_.settings, memory_);
            origins_.insert(origins_.end(), tuned.launches.size(), index);
            std::ranges::move(tuned.steps, std::back_inserter(stage.steps));
            std::ranges::move(tuned.launches, std::back_inserter(stage.launches));
        }
    }

    Runner& runner_;
    const ChainPlan& plan_;
    const RegionLayout& layout_;
    const BoundsInference& inference_;
    const TilesByLaunch& lowered_;
    MemoryPlan memory_;
    std::size_t count_ = 0;
    std::vector<std::size_t> origins_;
};

}  // namespace

TileSchedule schedule_tiles(Runner& runner, const ChainPlan& plan, const BoundsInference& inference,
                            const TileChoice& choice) {
    TileSchedule tiles{.lowered = survey_lowered(runner, plan, inference, choice)};
    Narrower narrower(runner, plan, choice.layout, inference, tiles.lowered);
    tiles.schedule = narrower.narrow(inference.cut());
    tiles.origins = narrower.origins();
    std::vector<StoredImage>& inputs = tiles.schedule.inputs;
    tiles.collected.assign(inputs.begin() + std::ssize(plan.schedule.inputs), inputs.end());
    inputs.resize(plan.schedule.inputs.size());
    for (StoredImage& target : tiles.collected)
        if (std::get<Storage>(tiles.schedule.memory[target.memory]).kind == Storage::packed)
            target.info.layout = Layout::rgb;
    return tiles;
}

}  // namespace pixvet
