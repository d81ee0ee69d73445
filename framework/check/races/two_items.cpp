#include "check/races/two_items.hpp"

#include <algorithm>

namespace pixvet {
namespace {

/// Adds the terms and loops of a second work-item. Returns the second's id for each term of the first.
std::vector<TermId> add_second_item(Terms& terms, std::vector<Range>& ranges) {
    const auto loops = static_cast<LoopId>(terms.loops.size());
    const auto twin_loop = [&](LoopId id) { return id == no_loop ? no_loop : id + loops - 1; };
    std::vector<TermId> twins;
    const auto twin = [&](TermId id) { return id == no_term ? no_term : twins[id]; };
    for (TermId id = 0, count = terms.size(); id < count; ++id) {
        Term term = terms[id];
        const bool is_free = family_of(term.op) == OpFamily::data && term.value > 0;
        std::ranges::transform(term.operands, term.operands.begin(), twin);
        term.loop = twin_loop(term.loop);
        if (term.op == Op::work_item) term.value += second_item;
        if (term.op == Op::exit) term.value = twin_loop(static_cast<LoopId>(term.value));
        twins.push_back(term == terms[id] && !is_free ? id : terms.size());
        if (twins.back() == id) continue;
        terms.list.push_back(term);
        ranges.push_back(ranges[id]);
    }
    for (LoopId id = 1; id < loops; ++id) {
        Loop loop = terms.loops[id];
        for (LoopVariable& variable : loop.variables)
            variable = {twin(variable.term), twin(variable.first), twin(variable.next)};
        terms.loops.push_back({twin_loop(loop.parent), twin(loop.entered), twin(loop.again), loop.variables});
    }
    return twins;
}

}  // namespace

std::optional<Formula> race_formula(const RaceScene& scene, const AccessPair& pair) {
    const MemoryAccess& a = *pair.earlier;
    const MemoryAccess& b = *pair.later;
    std::vector<TermId> owners;
    for (int axis = 0; axis < 3; ++axis)
        if (scene.has_axis(axis))
            owners.push_back(pair.is_ordered_in_group ? scene.group.group_id[axis] : scene.group.item[axis]);
    const auto is_float = [&](TermId key) { return scene.prover.terms()[key].type.is_float; };
    const bool has_keys = pair.stores_alike() && std::ranges::none_of(a.stored.keys, is_float);

    std::vector<TermId> roots = owners;
    roots.insert(roots.end(), {a.site.reach, a.offset, a.bytes, b.site.reach, b.offset, b.bytes});
    if (has_keys) roots.insert(roots.end(), a.stored.keys.begin(), a.stored.keys.end());
    Slice part = slice(scene.prover.terms(), roots, Loops::whole);
    std::vector<Range> ranges = part.pick(scene.prover.invariants());
    const std::vector<TermId> twins = add_second_item(part.terms, ranges);
    const auto first = [&](TermId whole) { return part.find(whole); };
    const auto second = [&](TermId whole) { return twins[part.find(whole)]; };

    Builder build(part.terms);
    const auto any_differs = [&](const std::vector<TermId>& list) {
        TermId any = build.boolean(false);
        for (const TermId id : list) {
            const TermId x = build.resize(first(id), int64, true);
            any = build.either(any,
                               build.negation(build.make(Op::eq, x, build.resize(second(id), int64, true))));
        }
        return any;
    };
    const TermId start = build.make(Op::add, second(b.offset), build.integer(pair.shift, int64));
    const TermId distance = build.make(Op::sub, start, first(a.offset));
    const TermId overlap = build.either(
        build.make(Op::ult, distance, first(a.bytes)),
        build.make(Op::ult, build.make(Op::sub, build.integer(0, int64), distance), second(b.bytes)));
    TermId goal = build.both(build.both(first(a.site.reach), second(b.site.reach)), any_differs(owners));
    if (has_keys) goal = build.both(goal, any_differs(a.stored.keys));
    goal = build.both(goal, overlap);
    while (std::ssize(ranges) < part.terms.size())
        ranges.push_back(part.terms.evaluate(std::ssize(ranges), ranges));
    return make_formula(part.terms, std::move(ranges), goal);
}

}  // namespace pixvet
