#include "check/races/sampling.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "check/groups/simulation.hpp"
#include "check/proof/search.hpp"

namespace pixvet {
namespace {

/// The sites that a sample is about: its accesses, and then the barriers.
struct SampledSites {
    SampledSites(const RaceScene& scene, std::span<const AccessPair> pairs) {
        std::set<const MemoryAccess*> distinct;
        for (const AccessPair& pair : pairs) distinct.insert({pair.earlier, pair.later});
        for (const MemoryAccess* access : distinct) {
            accesses.emplace_back(access, scene.placement(access->object));
            all.push_back(&access->site);
            shown.insert(shown.end(), {access->offset, access->bytes});
            shown.insert(shown.end(), access->stored.keys.begin(), access->stored.keys.end());
        }
        for (const GroupCall& call : scene.summary.group_calls) {
            if (call.kind != GroupCall::barrier) continue;
            barriers.push_back(&call);
            all.push_back(&call.site);
            shown.push_back(call.arguments[0]);
        }
    }

    std::vector<std::pair<const MemoryAccess*, Placement>> accesses;
    std::vector<const GroupCall*> barriers;
    std::vector<const Site*> all;
    std::vector<TermId> shown;
};

/// A touch's phase counts the global fences that its work-item has passed.
void add_touches(Tracer& tracer, const SampledSites& sites, const Extent& item, int index,
                 std::vector<Touch>& touches, Budget& budget) {
    constexpr int steps_per_touch = 16;
    int phase = 0;
    bool knows_phase = true;
    const auto visit = [&](const Tracer::Visit& at) {
        if (const auto barrier = at.site - std::ssize(sites.accesses); barrier >= 0) {
            const Range& flags = tracer.value(sites.barriers[barrier]->arguments[0]);
            if (flags.single() && !has_fence(flags, global_fence)) return;
            knows_phase = knows_phase && at.is_certain && flags.single();
            if (knows_phase) ++phase;
            return;
        }
        budget.spend(steps_per_touch);
        const auto& [access, place] = sites.accesses[at.site];
        Touch& touch = touches.emplace_back(touch_at(*access, tracer, index, at.is_certain && knows_phase));
        touch.is_exact = touch.is_exact && knows_phase;
        touch.value = stored_value_at(*access, tracer, [](TermId) { return false; });
        touch.object = place.memory;
        touch.phase = phase;
        for (std::int64_t* bound : {&touch.begin, &touch.end})
            *bound = static_cast<std::int64_t>(
                std::clamp<Wide>(Wide{*bound} + place.start, Range::all(int64).lo, Range::all(int64).hi));
        recall_own_write(touches);
    };
    tracer.run(box_of(item), visit, budget);
}

/// Those of the pairs in which nothing orders a copy, and so no phase counts.
std::vector<Clash> clashes_with_copies(std::span<const AccessPair> pairs, const std::vector<Touch>& touches,
                                       Budget& budget) {
    std::set<std::pair<const MemoryAccess*, const MemoryAccess*>> unordered;
    for (const AccessPair& pair : pairs)
        if (pair.has_copy() && !pair.is_ordered_in_group) unordered.emplace(pair.earlier, pair.later);
    if (unordered.empty()) return {};
    std::vector<Touch> at_once = touches;
    for (Touch& touch : at_once) touch.phase = 0;
    std::vector<Clash> clashes = find_clashes(std::move(at_once), budget);
    std::erase_if(clashes, [&](const Clash& clash) {
        return !unordered.contains({clash.earlier.access, clash.later.access});
    });
    return clashes;
}

}  // namespace

std::vector<Extent> items_worth_trying(const NDRange& range) {
    constexpr std::int64_t most_items = 1 << 16;
    const Extent& global = range.global;
    const Extent group = range.local.value_or(Extent{1, 1, 1});
    std::vector<Extent> items;
    std::set<Extent> seen;
    const auto add = [&](Extent item) {
        for (int axis = 0; axis < 3; ++axis)
            item[axis] = std::clamp<std::int64_t>(item[axis], 0, global[axis] - 1);
        if (seen.insert(item).second) items.push_back(item);
    };
    for (const auto& [across, down] : {std::pair(0, 0), {1, 1}, {2, 2}, {2, 0}, {0, 2}}) {
        const Extent place{(global[0] - 1) * across / 2, (global[1] - 1) * down / 2,
                           (global[2] - 1) * down / 2};
        add(place);
        for (int axis = 0; axis < 3; ++axis) {
            for (const std::int64_t step : {std::int64_t{1}, std::int64_t{-1}, group[axis]}) {
                Extent item = place;
                item[axis] += step;
                add(item);
            }
        }
    }
    const Wide count = Wide{global[0]} * global[1] * global[2];
    for (int i = 0; count <= most_items && i < count; ++i)
        if (const Extent item = local_id_of(i, global); !seen.contains(item)) items.push_back(item);
    return items;
}

RaceSample sample_races(const RaceScene& scene, std::span<const AccessPair> pairs, std::vector<Extent> items,
                        std::int64_t steps) {
    const SampledSites sites(scene, pairs);
    Tracer tracer(scene.prover, sites.all, sites.shown);
    Budget budget(steps);
    std::vector<Touch> touches;
    int count = 0;
    for (; count < std::ssize(items) && !budget.exhausted(); ++count)
        add_touches(tracer, sites, items[count], count, touches, budget);

    // Where groups matter but are not known, no two work-items are certain to be of different ones.
    const auto is_known = [&](TermId size) { return scene.prover.range(size).single(); };
    const bool knows_groups = std::ranges::all_of(scene.group.size, is_known);
    const bool has_groups = !scene.summary.group_calls.empty();
    std::vector<Touch> across = knows_groups && has_groups ? touches : std::vector<Touch>{};
    std::map<Extent, int> groups;
    for (Touch& touch : across) {
        Extent group = items[touch.item];
        for (int axis = 0; axis < 3; ++axis) group[axis] /= scene.prover.range(scene.group.size[axis]).lo;
        touch.owner = groups.try_emplace(group, groups.size()).first->second;
        touch.phase = 0;
    }

    Budget comparing(steps);
    RaceSample sample{std::move(items), clashes_with_copies(pairs, touches, comparing)};
    std::erase_if(touches, [](const Touch& touch) { return touch.access->kind == MemoryAccess::copy; });
    std::ranges::move(find_clashes(std::move(touches), comparing), std::back_inserter(sample.clashes));
    std::ranges::move(find_clashes(std::move(across), comparing), std::back_inserter(sample.clashes));
    const Extent& global = scene.launch.range->global;
    sample.is_complete = count == Wide{global[0]} * global[1] * global[2] && !budget.exhausted() &&
                         !comparing.exhausted() && (knows_groups || !has_groups);
    return sample;
}

}  // namespace pixvet
