#include "check/races/shared_accesses.hpp"

#include <algorithm>

#include "check/assumptions.hpp"
#include "check/groups/touches.hpp"

namespace pixvet {
namespace {

constexpr std::int64_t row_bytes = std::int64_t{1} << 32;

/// Whether `inner` is `outer`, or `outer` and something more.
bool extends(const Terms& terms, TermId inner, TermId outer) {
    while (inner != outer && terms[inner].op == Op::conjunction) inner = terms[inner].operands[0];
    return inner == outer;
}

/// Whether a barrier with a global fence comes between the two for any work-items of one group.
bool has_barrier_between(const RaceScene& scene, const Site& earlier, const Site& later) {
    const Terms& terms = scene.summary.terms;
    for (LoopId id = earlier.loop; id != no_loop; id = terms.loops[id].parent)
        if (terms.within(later.loop, id)) return false;
    return std::ranges::any_of(scene.summary.group_calls, [&](const GroupCall& call) {
        const Site& site = call.site;
        return site.order > earlier.order && site.order < later.order && site.loop == no_loop &&
               call.kind == GroupCall::barrier &&
               has_fence(scene.prover.range(call.arguments[0]), global_fence) &&
               (extends(terms, earlier.reach, site.reach) || extends(terms, later.reach, site.reach));
    });
}

/// A copy is made once by its whole group. It is over after a wait, and starts after a barrier.
bool is_copy_in_order(const Summary& summary, const MemoryAccess& earlier, const MemoryAccess& later) {
    const GroupCall::Kind needed = earlier.kind == MemoryAccess::copy ? GroupCall::wait : GroupCall::barrier;
    return &earlier == &later || std::ranges::any_of(summary.group_calls, [&](const GroupCall& call) {
        return call.kind == needed && call.site.order > earlier.site.order &&
               call.site.order < later.site.order;
    });
}

}  // namespace

std::vector<MemoryAccess> shared_accesses(const Summary& summary, Builder& build) {
    std::vector<MemoryAccess> accesses;
    if (summary.is_own) return accesses;
    for (const MemoryAccess& access : summary.memory_accesses) {
        const MemoryObject& object = summary.objects[access.object];
        if (object.space == Space::global || (object.space == Space::constant && object.parameter >= 0))
            accesses.push_back(access);
    }
    for (const ImageAccess& access : summary.image_accesses) {
        if (!access.writes || summary.signature.parameters[access.port].kind != Parameter::image) continue;
        const TermId x = build.resize(access.coord[0], int64, true);
        const TermId y = build.resize(access.coord[1], int64, true);
        const TermId offset = build.make(Op::add, x, build.make(Op::mul, y, build.integer(row_bytes, int64)));
        accesses.push_back({access.site, image_object(access.port), true, offset, build.integer(1, int64)});
    }
    return accesses;
}

std::array<std::int64_t, 2> pixel_at(std::int64_t offset) {
    const auto x = static_cast<std::int32_t>(offset);
    return {x, static_cast<std::int64_t>((Wide{offset} - x) / row_bytes)};
}

Placement RaceScene::placement(int object) const {
    const auto buffer_of = [&](int one) {
        const int parameter = summary.objects[one].parameter;
        return parameter < 0 ? nullptr
                             : launch.find<BufferArgument>(summary.signature.parameters[parameter].name);
    };
    const BufferArgument* own = object < 0 ? nullptr : buffer_of(object);
    if (own == nullptr || !own->memory) return {object};
    int first = 0;
    while (buffer_of(first) == nullptr || buffer_of(first)->memory != own->memory) ++first;
    return {first, own->start};
}

const std::string& RaceScene::name(int object) const {
    return object < 0 ? summary.signature.parameters[image_object(object)].name
                      : summary.objects[object].name;
}

bool RaceScene::has_axis(int axis) const {
    return !prover.all_items()[axis].single() && (launch.range || id_use(summary, axis) != IdUse::none);
}

bool AccessPair::stores_alike() const {
    const StoredValue& value = earlier->stored;
    return value.shape != StoredValue::unknown && value.shape == later->stored.shape && value.fills_cell &&
           later->stored.fills_cell && value.keys == later->stored.keys;
}

std::vector<AccessPair> conflicting_pairs(const RaceScene& scene) {
    std::vector<std::pair<const MemoryAccess*, Placement>> reached;
    for (const MemoryAccess& access : scene.accesses)
        if (!scene.prover.range(access.site.reach).is_false())
            reached.emplace_back(&access, scene.placement(access.object));
    std::vector<AccessPair> pairs;
    for (auto later = reached.begin(); later != reached.end(); ++later) {
        for (const auto& [access, place] : std::span(reached.begin(), later + 1)) {
            if (place.memory != later->second.memory || !conflict(*access, *later->first)) continue;
            AccessPair& pair =
                pairs.emplace_back(AccessPair{access, later->first, later->second.start - place.start});
            pair.is_ordered_in_group = pair.has_copy()
                                           ? is_copy_in_order(scene.summary, *access, *pair.later)
                                           : has_barrier_between(scene, access->site, pair.later->site);
        }
    }
    return pairs;
}

}  // namespace pixvet
