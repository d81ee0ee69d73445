#include "runtime/tile/cut.hpp"

namespace pixvet {
namespace {

struct LaunchImages {
    std::vector<MemoryUse> uses;
    bool runs_itself = false;  ///< it is not fused into another, and is no stencil
};

std::vector<LaunchImages> images_by_launch(const ChainPlan& plan) {
    std::vector<LaunchImages> all;
    for (const ScheduledStage& stage : plan.schedule.stages) {
        for (const WrittenLaunch& written : stage.launches) {
            std::vector<MemoryUse> uses = uses_of(written.checked);
            std::erase_if(uses, [&](const MemoryUse& use) {
                return !std::holds_alternative<Storage>(plan.memory[number_of(use.memory)]);
            });
            all.push_back({uses, written.fate != WrittenLaunch::fused && !written.halo});
        }
    }
    return all;
}

/// Those of `images` that the head uses. Empty unless it does nothing with each but store it, in one launch.
std::vector<StoredImage> left_by(std::span<const LaunchImages> head, const std::set<std::size_t>& images,
                                 const MemoryPlan& memory) {
    std::vector<StoredImage> left;
    std::set<std::size_t> seen;
    for (const LaunchImages& launch : head) {
        for (const MemoryUse& use : launch.uses) {
            const std::size_t number = number_of(use.memory);
            if (!images.contains(number)) continue;
            if (!use.writes || !launch.runs_itself || !seen.insert(number).second) return {};
            const auto& storage = std::get<Storage>(memory[number]);
            const Layout layout = storage.channels == 1 ? Layout::gray : Layout::rgba;
            left.push_back({"", {storage.size, layout, storage.depth}, use.memory});
        }
    }
    return left;
}

}  // namespace

Cut::Cut(const ChainPlan& plan) : targets(plan.schedule.outputs) {
    for (const ScheduledStage& stage : plan.schedule.stages) head += stage.launches.size();
}

Cut::Cut(const ChainPlan& plan, std::int64_t bytes) : Cut(plan) {
    std::int64_t largest = 0;
    for (const Allocation& allocation : plan.memory)
        if (const auto* storage = std::get_if<Storage>(&allocation))
            largest = std::max(largest, Rect::of(storage->size).area());
    std::set<std::size_t> images;
    const auto takes = [&](MemoryId id) {
        const auto& storage = std::get<Storage>(plan.memory[number_of(id)]);
        if (images.insert(number_of(id)).second) bytes -= static_cast<std::int64_t>(storage.bytes());
        return bytes >= 0 && Rect::of(storage.size).area() <= largest / 2;
    };
    if (!std::ranges::all_of(plan.schedule.outputs, takes, &StoredImage::memory)) return;

    const std::vector<LaunchImages> launches = images_by_launch(plan);
    for (std::size_t first = launches.size(); first-- > 0;) {
        if (!std::ranges::all_of(launches[first].uses, takes, &MemoryUse::memory)) return;
        std::vector<StoredImage> left = left_by(std::span(launches).first(first), images, plan.memory);
        if (left.empty()) continue;
        head = first;
        targets = std::move(left);
        whole = images;
    }
}

}  // namespace pixvet
