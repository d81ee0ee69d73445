#include "runtime/chain_plan.hpp"

#include "runtime/placement.hpp"

namespace pixvet {

CheckedLaunch built(Runner& runner, const WrittenLaunch& launch, bool is_shifted) {
    const std::int64_t most = runner.group_items(launch.checked, is_shifted);
    const Extent& group = *launch.checked.launch().range->local;
    if (group[0] * group[1] * group[2] <= most) return launch.checked;
    Launch smaller = launch.checked.launch();
    smaller.device->group_items = most;
    const auto& [items, preferred, is_stated] = launch.range;
    return admit_with_range(runner.checker_of(launch.checked), smaller, items, preferred, is_stated);
}

Schedule placed(const ChainPlan& plan) {
    Schedule schedule = plan.schedule;
    place_in_memory(schedule, plan.memory);
    return schedule;
}

void build_kernels(Runner& runner, Schedule& schedule) {
    for (ScheduledStage& stage : schedule.stages) {
        auto step = stage.steps.begin();
        for (WrittenLaunch& launch : stage.launches) {
            if (launch.fate == WrittenLaunch::fused) continue;
            while (!std::holds_alternative<CheckedLaunch>(*step)) ++step;
            try {
                if (launch.fate == WrittenLaunch::as_written)
                    *step = launch.checked = built(runner, launch, false);
            } catch (const RefusedError& error) {
                throw error.in_stage(stage.use.text);
            }
            ++step;
        }
    }
}

Schedule make_schedule(Runner& runner, const Chain& chain, const std::vector<ImageInfo>& inputs,
                       const RunSettings& settings) {
    const std::shared_ptr<const ChainPlan> plan = plan_chain(runner, chain, inputs, settings);
    Schedule schedule = placed(*plan);
    build_kernels(runner, schedule);
    remember(plan->failures, runner);
    return schedule;
}

}  // namespace pixvet
