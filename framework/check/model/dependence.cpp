#include "check/model/dependence.hpp"

namespace pixvet {
namespace {

Dependence::Marks reachable(const std::vector<std::vector<TermId>>& edges, std::span<const TermId> starts,
                            const Dependence::Passes& passes) {
    Dependence::Marks marks(edges.size());
    std::vector<TermId> pending(starts.begin(), starts.end());
    while (!pending.empty()) {
        const TermId id = pending.back();
        pending.pop_back();
        if (id == no_term || marks[id]) continue;
        marks[id] = true;
        if (!passes || passes(id)) pending.insert(pending.end(), edges[id].begin(), edges[id].end());
    }
    return marks;
}

}  // namespace

Dependence::Dependence(const Terms& terms, std::span<const Flow> flows)
    : users_(terms.size()), sources_(terms.size()) {
    const auto add = [&](TermId from, TermId to) {
        if (from == no_term || to == no_term) return;
        users_[from].push_back(to);
        sources_[to].push_back(from);
    };
    for (TermId id = 0; id < terms.size(); ++id) {
        const Term& term = terms[id];
        if (term.op == Op::holds) continue;
        for (const TermId operand : term.operands) add(operand, id);
        if (term.op == Op::exit) add(terms.loops[term.value].again, id);
    }
    for (const Loop& loop : terms.loops)
        for (const LoopVariable& variable : loop.variables)
            for (const TermId from : {variable.first, variable.next, loop.entered, loop.again})
                add(from, variable.term);
    for (const auto [from, to] : flows) add(from, to);
}

Dependence::Marks Dependence::users_of(std::span<const TermId> terms, const Passes& passes) const {
    return reachable(users_, terms, passes);
}

Dependence::Marks Dependence::sources_of(std::span<const TermId> terms, const Passes& passes) const {
    return reachable(sources_, terms, passes);
}

std::vector<TermId> controls_of(const Terms& terms, TermId reach, LoopId loop) {
    std::vector controls{reach};
    for (; loop != no_loop; loop = terms.loops[loop].parent)
        controls.insert(controls.end(), {terms.loops[loop].entered, terms.loops[loop].again});
    return controls;
}

}  // namespace pixvet
