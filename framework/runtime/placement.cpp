#include "runtime/placement.hpp"

#include <algorithm>
#include <ranges>
#include <set>

namespace pixvet {
namespace {

/// Calls `visit` with a reference to each id that is not in a launch.
template <class Visit>
void for_each_id(Step& step, Visit visit) {
    if (auto* fill = std::get_if<Fill>(&step)) visit(fill->memory);
    if (auto* conversion = std::get_if<Conversion>(&step)) {
        visit(conversion->from);
        visit(conversion->to);
    }
}

/// An input or a fill is in the kind of storage that the next launch wants.
void choose_first_kinds(Schedule& schedule) {
    std::map<std::size_t, MemoryId> wanted;  // by number
    const auto adjust = [&](MemoryId& id) {
        if (const auto next = wanted.find(number_of(id)); next != wanted.end()) id = next->second;
    };
    for (auto& stage : std::views::reverse(schedule.stages)) {
        for (Step& step : std::views::reverse(stage.steps)) {
            for_each_id(step, adjust);
            if (const auto* launch = std::get_if<CheckedLaunch>(&step))
                for (const MemoryUse& use : uses_of(*launch)) wanted[number_of(use.memory)] = use.memory;
        }
    }
    for (StoredImage& input : schedule.inputs) adjust(input.memory);
}

void add_conversions(Schedule& schedule) {
    std::set<MemoryId> current;
    const auto other = [](MemoryId id) { return id ^ 1; };
    const auto locate = [&](StoredImage& image) {
        if (!current.contains(image.memory))
            image.memory = current.contains(other(image.memory)) ? other(image.memory) : StoredImage::nowhere;
    };
    for (const StoredImage& input : schedule.inputs) current.insert(input.memory);
    for (ScheduledStage& stage : schedule.stages) {
        std::vector<Step> steps;
        for (Step& step : stage.steps) {
            const auto* launch = std::get_if<CheckedLaunch>(&step);
            const auto uses = launch != nullptr ? uses_of(*launch)
                                                : std::vector{MemoryUse{std::get<Fill>(step).memory, true}};
            for (const MemoryUse& use : uses)
                if (current.insert(use.memory).second && current.contains(other(use.memory)) &&
                    launch != nullptr)
                    steps.emplace_back(Conversion{other(use.memory), use.memory});
            for (const MemoryUse& use : uses)
                if (use.writes) current.erase(other(use.memory));
            steps.push_back(std::move(step));
        }
        stage.steps = std::move(steps);
        std::ranges::for_each(stage.outputs, locate);
    }
    std::ranges::for_each(schedule.outputs, locate);
}

/// The ids that are needed together, one moment after another. A stage's outputs last until it ends.
std::vector<std::vector<MemoryId>> moments_of(Schedule& schedule) {
    std::vector<std::vector<MemoryId>> moments;
    const auto add_images = [&](const std::vector<StoredImage>& images) {
        moments.emplace_back();
        for (const StoredImage& image : images)
            if (image.memory != StoredImage::nowhere) moments.back().push_back(image.memory);
    };
    add_images(schedule.inputs);
    for (ScheduledStage& stage : schedule.stages) {
        for (Step& step : stage.steps) {
            std::vector<MemoryId>& ids = moments.emplace_back();
            for_each_id(step, [&](MemoryId id) { ids.push_back(id); });
            if (const auto* launch = std::get_if<CheckedLaunch>(&step))
                for (const MemoryUse& use : uses_of(*launch)) ids.push_back(use.memory);
        }
        add_images(stage.outputs);
    }
    add_images(schedule.inputs);
    add_images(schedule.outputs);
    return moments;
}

void allocate(Schedule& schedule, MemoryPlan& plan) {
    const std::vector<std::vector<MemoryId>> moments = moments_of(schedule);
    std::map<MemoryId, std::size_t> last_moment;
    for (std::size_t now = 0; now < moments.size(); ++now)
        for (const MemoryId id : moments[now]) last_moment[id] = now;

    schedule.allocation_of.assign(2 * plan.size(), StoredImage::nowhere);
    std::vector<MemoryId> spares;
    for (std::size_t now = 0; now < moments.size(); ++now) {
        for (const MemoryId id : moments[now]) {
            MemoryId& allocation = schedule.allocation_of[id];
            if (allocation != StoredImage::nowhere) continue;
            Allocation& wanted = plan[number_of(id)];
            auto* storage = std::get_if<Storage>(&wanted);
            if (storage != nullptr) storage->kind = kind_of(id);
            const auto spare = std::ranges::find_if(spares, [&](MemoryId one) {
                return storage != nullptr && std::get<Storage>(schedule.memory[one]) == *storage;
            });
            allocation = spare != spares.end() ? *spare : std::ssize(schedule.memory);
            if (spare != spares.end())
                spares.erase(spare);
            else
                schedule.memory.push_back(storage != nullptr ? Allocation(*storage) : std::move(wanted));
        }
        for (const MemoryId id : std::set(moments[now].begin(), moments[now].end()))
            if (last_moment[id] == now && std::holds_alternative<Storage>(plan[number_of(id)]))
                spares.push_back(schedule.allocation_of[id]);
    }
}

}  // namespace

void place_in_memory(Schedule& schedule, MemoryPlan plan) {
    choose_first_kinds(schedule);
    add_conversions(schedule);
    allocate(schedule, plan);

    const auto settle = [&](MemoryId& id) {
        if (id != StoredImage::nowhere) id = schedule.allocation_of[id];
    };
    for (ScheduledStage& stage : schedule.stages) {
        for (Step& step : stage.steps) for_each_id(step, settle);
        for (StoredImage& output : stage.outputs) settle(output.memory);
    }
    for (auto* images : {&schedule.inputs, &schedule.outputs})
        for (StoredImage& image : *images) settle(image.memory);
}

}  // namespace pixvet
