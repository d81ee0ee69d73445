#include "check/groups/group_terms.hpp"

#include <algorithm>

namespace pixvet {
namespace {

bool varies(const Terms& terms, const Term& term, const std::vector<Range>& invariants,
            const std::vector<bool>& varying) {
    const auto of = [&](TermId id) { return id != no_term && varying[id]; };
    const auto [a, b, c] = term.operands;
    switch (term.op) {
        case Op::work_item:
        case Op::unknown:
        case Op::undefined:
        case Op::pixel: return true;
        case Op::memory: return a == no_term || of(a);
        case Op::exit: return of(a) || of(terms.loops[term.value].again);
        case Op::select:
            if (invariants[a].single()) return of(invariants[a].is_true() ? b : c);
            [[fallthrough]];
        default: return of(a) || of(b) || of(c);
    }
}

}  // namespace

GroupTerms::GroupTerms(Builder& build) {
    for (int axis = 0; axis < 3; ++axis) {
        item[axis] = build.work_item(axis);
        size[axis] = build.input({Input::local_size, axis});
        group_id[axis] = build.make(Op::udiv, item[axis], size[axis]);
        exists[axis] = build.make(Op::slt, item[axis], build.input({Input::global_size, axis}));
    }
}

std::vector<bool> find_varying(const Slice& program, const std::vector<Range>& invariants,
                               const GroupTerms& group, std::span<const Flow> local_loads) {
    const Terms& terms = program.terms;
    std::vector<TermId> offsets(terms.size(), no_term);
    for (const auto [offset, value] : local_loads)
        if (const TermId id = program.find(value); id != no_term) offsets[id] = program.find(offset);
    std::vector<bool> settled(terms.size());
    for (TermId id = 0; id < terms.size(); ++id) settled[id] = invariants[id].single();
    for (const auto& alike : {group.group_id, group.exists})
        for (const TermId whole : alike)
            if (const TermId id = program.find(whole); id != no_term) settled[id] = true;

    std::vector<bool> varying(terms.size());
    for (bool changed = true; changed;) {
        changed = false;
        const auto mark = [&](TermId id, bool is_varying) {
            if (!is_varying || settled[id]) return;
            varying[id] = settled[id] = changed = true;
        };
        for (TermId id = 0; id < terms.size(); ++id)
            mark(id, offsets[id] != no_term ? varying[offsets[id]]
                                            : varies(terms, terms[id], invariants, varying));
        for (const Loop& loop : terms.loops)
            for (const LoopVariable& variable : loop.variables)
                mark(variable.term, varying[variable.first] || varying[variable.next]);
    }
    return varying;
}

bool implies_reach(const Terms& terms, const Site& site, const Site& other) {
    const std::vector<TermId> known = conjuncts(terms, site.reach);
    return terms.within(site.loop, other.loop) &&
           std::ranges::all_of(conjuncts(terms, other.reach),
                               [&](TermId id) { return std::ranges::count(known, id) > 0; });
}

BarrierOrder barrier_order(const Summary& summary, const std::vector<Range>& invariants, const Site& one,
                           const Site& other) {
    const Terms& terms = summary.terms;
    const Site& earlier = one.order <= other.order ? one : other;
    const Site& later = one.order <= other.order ? other : one;
    LoopId common = earlier.loop;
    while (!terms.within(later.loop, common)) common = terms.loops[common].parent;
    BarrierOrder order{.across_iterations = common == no_loop, .into_next_iteration = common == no_loop};
    for (const GroupCall& call : summary.group_calls) {
        const Site& site = call.site;
        if (call.kind != GroupCall::barrier || !has_fence(invariants[call.arguments[0]], local_fence) ||
            !terms.within(site.loop, common))
            continue;
        const bool with_earlier = implies_reach(terms, earlier, site);
        const bool with_later = implies_reach(terms, later, site);
        if ((with_earlier && site.order > earlier.order) || (with_later && site.order < later.order))
            order.into_next_iteration = true;
        if (site.order < earlier.order)
            order.across_iterations = order.across_iterations || with_earlier;
        else if (site.order > later.order)
            order.across_iterations = order.across_iterations || with_later;
        else
            order.within_iteration = order.within_iteration || with_earlier || with_later;
    }
    return order;
}

}  // namespace pixvet
