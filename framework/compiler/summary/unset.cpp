#include "compiler/summary/unset.hpp"

#include <algorithm>

namespace pixvet {
namespace {

const LoopVariable* variable_of(const Terms& terms, TermId id) {
    const std::vector<LoopVariable>& variables = terms.loops[terms[id].loop].variables;
    const auto at = std::ranges::find(variables, id, &LoopVariable::term);
    return at == variables.end() ? nullptr : &*at;
}

/// Whether each value of a loop variable is made from the one before, as a sum's is.
bool accumulates(const Terms& terms, const LoopVariable& variable) {
    if (variable.next < variable.term) return false;
    std::vector<bool> carries(variable.next + 1);
    carries[variable.term] = true;
    const auto carried = [&](TermId id) { return id != no_term && carries[id]; };
    for (TermId id = variable.term + 1; id <= variable.next; ++id) {
        const auto [a, b, c] = terms[id].operands;
        if (terms[id].op == Op::loop_variable) {
            const LoopVariable* inner = variable_of(terms, id);
            carries[id] = inner != nullptr && carried(inner->first) && accumulates(terms, *inner);
        } else {
            carries[id] = terms[id].op == Op::select ? carried(b) && carried(c) : carried(a) || carried(b);
        }
    }
    return carries[variable.next];
}

}  // namespace

std::vector<TermId> unset_conditions(Builder& build) {
    const Terms& terms = build.terms();
    const TermId never = build.boolean(false);
    std::vector<TermId> unset(terms.size(), never);
    const auto of = [&](TermId id) { return id == no_term ? never : unset[id]; };
    for (TermId id = 0; id < std::ssize(unset); ++id) {
        const Term term = terms[id];
        const auto [a, b, c] = term.operands;
        if (term.op == Op::undefined) {
            unset[id] = build.boolean(true);
        } else if (term.op == Op::loop_variable) {
            const LoopVariable* variable = variable_of(terms, id);
            if (variable != nullptr && of(variable->first) != never && accumulates(terms, *variable))
                unset[id] = of(variable->first);
        } else if (term.op == Op::select) {
            unset[id] = build.select(a, of(b), of(c));
        } else if (term.op == Op::exit) {
            unset[id] = build.seen_from(term.loop, of(a));
        } else if (term.op != Op::bit_and && term.op != Op::trunc &&
                   term.op != Op::urem) {  // these may drop the unset part
            unset[id] = build.either(of(a), of(b));
        }
    }
    return unset;
}

}  // namespace pixvet
