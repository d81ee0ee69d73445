#include "interpreter.hpp"

#include <algorithm>
#include <map>
#include <tuple>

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

Group run_group(const Kernel& kernel, Pair corner) {
    Group group;
    for (std::int64_t y = 0; y < kernel.local[1]; ++y) {
        for (std::int64_t x = 0; x < kernel.local[0]; ++x) {
            group.push_back(
                {kernel, {corner[0] + x, corner[1] + y}, std::vector<std::int64_t>(kernel.variables)});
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

void find_races(const Group& group, Outcome& outcome) {
    using Use = std::pair<const Item*, const Touch*>;
    std::map<std::tuple<int, int, std::int64_t>, std::vector<Use>> cells;
    for (const Item& item : group)
        for (const Touch& touch : item.touches)
            if (item.kernel.objects[touch.object].is_local())
                cells[{touch.phase, touch.object, touch.at[0]}].emplace_back(&item, &touch);
    for (const auto& [cell, uses] : cells) {
        for (const Use& use : uses) {
            const auto conflicts = [&](const Use& other) {
                return other.first != use.first && (other.second->writes || use.second->writes);
            };
            if (std::ranges::any_of(uses, conflicts))
                outcome.faults.push_back(
                    {"local-race", use.second->site, global_id_of(*use.first), use.second->at});
        }
    }
}

}  // namespace

Outcome interpret(const Kernel& kernel) {
    Outcome outcome;
    outcome.spans.resize(kernel.objects.size());
    std::map<std::pair<int, std::int64_t>, Pair> writers;
    for (std::int64_t y = 0; y < kernel.global[1]; y += kernel.local[1]) {
        for (std::int64_t x = 0; x < kernel.global[0]; x += kernel.local[0]) {
            const Group group = run_group(kernel, {x, y});
            find_divergence(group, outcome);
            find_races(group, outcome);
            for (const Item& item : group) {
                find_overruns(item, outcome);
                for (const Touch& touch : item.touches)
                    if (kernel.objects[touch.object].kind == Object::output_buffer)
                        outcome.shares_output |=
                            writers.try_emplace({touch.object, touch.at[0]}, item.index).first->second !=
                            item.index;
            }
        }
    }
    return outcome;
}

}  // namespace pixvet::property
