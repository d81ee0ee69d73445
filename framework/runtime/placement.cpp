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

/// The kinds of storage in which each image is up to date.
class Copies {
public:
    std::optional<MemoryId> nearest(MemoryId id) const {
        for (const Storage::Kind kind : {kind_of(id), Storage::buffer, Storage::image, Storage::packed})
            if (current_.contains(memory_id(number_of(id), kind))) return memory_id(number_of(id), kind);
        return std::nullopt;
    }

    /// An image and a packed buffer are copied to each other through a plain one.
    void bring_up_to_date(MemoryId id, std::vector<Step>& steps) {
        const MemoryId plain = memory_id(number_of(id), Storage::buffer);
        if (MemoryId from = nearest(id).value_or(id); from != id) {
            if (from != plain && id != plain) {
                bring_up_to_date(plain, steps);
                from = plain;
            }
            steps.emplace_back(Conversion{from, id});
        }
        current_.insert(id);
    }

    void write(MemoryId id) {
        for (const Storage::Kind kind : {Storage::image, Storage::buffer, Storage::packed})
            current_.erase(memory_id(number_of(id), kind));
        current_.insert(id);
    }

private:
    std::set<MemoryId> current_;
};

void add_conversions(Schedule& schedule) {
    Copies copies;
    const auto locate = [&](StoredImage& image) {
        image.memory = copies.nearest(image.memory).value_or(StoredImage::nowhere);
    };
    for (const StoredImage& input : schedule.inputs) copies.write(input.memory);
    for (ScheduledStage& stage : schedule.stages) {
        std::vector<Step> steps;
        for (Step& step : stage.steps) {
            if (const auto* launch = std::get_if<CheckedLaunch>(&step)) {
                const std::vector<MemoryUse> uses = uses_of(*launch);
                for (const MemoryUse& use : uses) copies.bring_up_to_date(use.memory, steps);
                for (const MemoryUse& use : uses)
                    if (use.writes) copies.write(use.memory);
            } else {
                copies.write(std::get<Fill>(step).memory);
            }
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

void assign_memory(Schedule& schedule, MemoryPlan& plan) {
    const std::vector<std::vector<MemoryId>> moments = moments_of(schedule);
    std::map<MemoryId, std::size_t> last_moment;
    for (std::size_t now = 0; now < moments.size(); ++now)
        for (const MemoryId id : moments[now]) last_moment[id] = now;

    schedule.allocation_of.assign(Storage::kinds * plan.size(), StoredImage::nowhere);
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
    assign_memory(schedule, plan);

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
