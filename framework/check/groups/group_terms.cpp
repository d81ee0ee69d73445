#include "check/groups/group_terms.hpp"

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
                               const GroupTerms& group) {
    const Terms& terms = program.terms;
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
        for (TermId id = 0; id < terms.size(); ++id) mark(id, varies(terms, terms[id], invariants, varying));
        for (const Loop& loop : terms.loops)
            for (const LoopVariable& variable : loop.variables)
                mark(variable.term, varying[variable.first] || varying[variable.next]);
    }
    return varying;
}

}  // namespace pixvet
