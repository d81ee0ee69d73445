#include "interpreter.hpp"

#include <algorithm>
#include <map>

#include "statement.hpp"

namespace pixvet::property {
namespace {

using Group = std::vector<Item>;

Pair global_id_of(const Item& item) {
    return {item.index[0] + item.kernel.offset[0], item.index[1] + item.kernel.offset[1]};
}

bool is_inside(const Touch& touch, const Object& object) {
    const auto [x, y] = touch.at;
    const bool inside = x >= 0 && x < object.size[0] && y >= 0 && y < object.size[1];
    // So vast an index that its address wraps back into the array.
    if (!inside && !object.is_image() && x * sizeof(float) < object.size[0] * sizeof(float))
        throw Undefined();
    return inside;
}

Group run_group(const Kernel& kernel, World world, Pair corner) {
    Group group;
    for (std::int64_t y = 0; y < kernel.local[1]; ++y) {
        for (std::int64_t x = 0; x < kernel.local[0]; ++x) {
            group.push_back(
                {kernel, world, {corner[0] + x, corner[1] + y}, std::vector<std::int64_t>(kernel.variables)});
            run(kernel.body, group.back());
        }
    }
    return group;
}

void find_overruns(const Item& item, Outcome& outcome) {
    for (const Touch& touch : item.touches) {
        const std::int64_t x = touch.at[0];
        std::optional<Pair>& span = outcome.spans[touch.object];
        span = span ? Pair{std::min((*span)[0], x), std::max((*span)[1], x)} : Pair{x, x};
        const Object& object = item.kernel.objects[touch.object];
        if (is_inside(touch, object)) continue;
        const char* image_rule = touch.writes ? "write-out-of-bounds" : "read-out-of-bounds";
        outcome.faults.push_back({object.is_image() ? image_rule : "buffer-out-of-bounds", touch.site,
                                  global_id_of(item), touch.at});
    }
}

void find_divergence(const Group& group, Outcome& outcome) {
    std::vector<int> sites;
    for (const Item& item : group)
        if (item.barriers != group[0].barriers) {
            sites.insert(sites.end(), item.barriers.begin(), item.barriers.end());
            sites.insert(sites.end(), group[0].barriers.begin(), group[0].barriers.end());
        }
    std::ranges::sort(sites);
    sites.erase(std::unique(sites.begin(), sites.end()), sites.end());
    for (const int site : sites)
        for (const Item& item : group)
            outcome.faults.push_back({"barrier-divergence", site, global_id_of(item)});
}

struct Use {
    Pair global_id{};
    Pair group{};
    Touch touch;
};
using UsesByCell = std::map<std::pair<int, std::int64_t>, std::vector<Use>>;

void note_uses(const Item& item, Pair group, UsesByCell& local, UsesByCell& global) {
    for (const Touch& touch : item.touches) {
        const Object& object = item.kernel.objects[touch.object];
        if (object.is_local() || object.kind == Object::output_buffer)
            (object.is_local() ? local : global)[{touch.object, touch.at[0]}].push_back(
                {global_id_of(item), group, touch});
    }
}

/// `phase` counts the barriers that order the cells within a group.
void find_races(const UsesByCell& cells, std::string_view rule, int Touch::*phase, Outcome& outcome) {
    for (const auto& [cell, uses] : cells) {
        for (const Use& use : uses) {
            const auto conflicts = [&](const Use& other) {
                const bool is_ordered = other.group == use.group && other.touch.*phase != use.touch.*phase;
                return other.global_id != use.global_id && !is_ordered &&
                       (other.touch.writes || use.touch.writes) &&
                       !(other.touch.is_flag && use.touch.is_flag);
            };
            if (std::ranges::any_of(uses, conflicts))
                outcome.faults.push_back({rule, use.touch.site, use.global_id, use.touch.at});
        }
    }
}

}  // namespace

std::uint32_t World::datum(std::int64_t index) const {
    const auto place = static_cast<std::uint32_t>(index);
    return std::array<std::uint32_t, fills>{
        0, ~0U, 0x7FFFFFFF, 0x80000000, place, place * 0x9E3779B1 >> 7}[fill];
}

Outcome interpret(const Kernel& kernel, World world) {
    Outcome outcome;
    outcome.spans.resize(kernel.objects.size());
    UsesByCell global;
    for (std::int64_t y = 0; y < kernel.global[1]; y += kernel.local[1]) {
        for (std::int64_t x = 0; x < kernel.global[0]; x += kernel.local[0]) {
            const Group group = run_group(kernel, world, {x, y});
            find_divergence(group, outcome);
            UsesByCell local;
            for (const Item& item : group) {
                find_overruns(item, outcome);
                note_uses(item, {x, y}, local, global);
                if (item.has_overflowed) outcome.overflowing.push_back(global_id_of(item));
            }
            find_races(local, "local-race", &Touch::phase, outcome);
        }
    }
    find_races(global, "global-race", &Touch::global_phase, outcome);
    return outcome;
}

}  // namespace pixvet::property
