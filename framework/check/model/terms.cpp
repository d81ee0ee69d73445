#include "check/model/terms.hpp"

#include <algorithm>
#include <set>

namespace pixvet {
namespace {

std::vector<char> needed_terms(const Terms& terms, std::span<const TermId> roots, Loops loops) {
    std::vector<char> needed(terms.size());
    std::vector<bool> has_loop(terms.loops.size());
    std::vector<TermId> pending(roots.begin(), roots.end());
    while (!pending.empty()) {
        const TermId id = pending.back();
        pending.pop_back();
        if (id == no_term || needed[id] != 0) continue;
        needed[id] = 1;
        const Term& term = terms[id];
        if (term.op != Op::holds || loops != Loops::ending)
            pending.insert(pending.end(), term.operands.begin(), term.operands.end());
        if (loops == Loops::cut) continue;
        for (LoopId loop = term.loop; !has_loop[loop]; loop = terms.loops[loop].parent) {
            has_loop[loop] = true;
            pending.insert(pending.end(), {terms.loops[loop].entered, terms.loops[loop].again});
        }
        if (term.op != Op::loop_variable) continue;
        if (const LoopVariable* variable = terms.variable_of(id))
            pending.insert(pending.end(), {variable->first, variable->next});
    }
    return needed;
}

}  // namespace

bool Terms::within(LoopId inner, LoopId outer) const {
    while (inner > outer) inner = loops[inner].parent;
    return inner == outer;
}

const LoopVariable* Terms::variable_of(TermId id) const {
    const std::vector<LoopVariable>& variables = loops[list[id].loop].variables;
    const auto found = std::ranges::find(variables, id, &LoopVariable::term);
    return found == variables.end() ? nullptr : &*found;
}

Range Terms::evaluate(TermId id, std::span<const Range> ranges) const {
    static constexpr Range absent;
    const Term& term = list[id];
    const auto operand = [&](int i) -> const Range& {
        return term.operands[i] == no_term ? absent : ranges[term.operands[i]];
    };
    return pixvet::evaluate(term, operand(0), operand(1), operand(2), tables);
}

TermId Slice::find(TermId whole) const {
    const auto at = std::ranges::lower_bound(origin, whole);
    return at != origin.end() && *at == whole ? static_cast<TermId>(at - origin.begin()) : no_term;
}

std::vector<Range> Slice::pick(std::span<const Range> whole) const {
    std::vector<Range> ranges;
    ranges.reserve(origin.size());
    for (const TermId id : origin) ranges.push_back(whole[id]);
    return ranges;
}

std::vector<TermId> conjuncts(const Terms& terms, TermId condition) {
    std::vector<TermId> all;
    std::set<TermId> seen;
    for (std::vector pending{condition}; !pending.empty();) {
        const TermId id = pending.back();
        pending.pop_back();
        const Term& term = terms[id];
        if (!seen.insert(id).second || term.op == Op::holds || (term.op == Op::constant && term.value != 0))
            continue;
        if (term.op == Op::conjunction)
            pending.insert(pending.end(), {term.operands[1], term.operands[0]});
        else
            all.push_back(id);
    }
    return all;
}

Slice slice(const Terms& terms, std::span<const TermId> roots, Loops loops) {
    const std::vector<char> needed = needed_terms(terms, roots, loops);
    Slice part;
    part.terms.tables.resize(terms.tables.size());
    std::vector<TermId> renumbered(terms.size(), no_term);
    const auto count = std::ranges::count(needed, 1);
    part.terms.list.reserve(count);
    part.origin.reserve(count);
    for (TermId id = 0; id < terms.size(); ++id) {
        if (needed[id] == 0) continue;
        renumbered[id] = part.terms.size();
        Term term = terms[id];
        if (term.op == Op::holds && loops == Loops::ending) term = {.type = bool1, .value = 1};
        for (TermId& operand : term.operands)
            if (operand != no_term) operand = renumbered[operand];
        if (term.op == Op::table) part.terms.tables[term.value] = terms.tables[term.value];
        part.terms.list.push_back(term);
        part.origin.push_back(id);
    }
    part.terms.loops.clear();
    part.terms.loops.reserve(terms.loops.size());
    for (const Loop& loop : terms.loops) {
        Loop kept{loop.parent, part.find(loop.entered), part.find(loop.again)};
        for (const LoopVariable& variable : loop.variables)
            if (needed[variable.term] != 0)
                kept.variables.push_back(
                    {part.find(variable.term), part.find(variable.first), part.find(variable.next)});
        part.terms.loops.push_back(std::move(kept));
    }
    return part;
}

}  // namespace pixvet
