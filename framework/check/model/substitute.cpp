#include "check/model/substitute.hpp"

namespace pixvet {

std::vector<TermId> copy_terms(const Terms& from, Builder& build) {
    // Data that the substitution makes up must not get the serial number of any that comes later.
    for (const Term& term : from.list)
        if (family_of(term.op) == OpFamily::data) build.reserve_serial(term.value);
    std::vector<TermId> ids;
    const auto renumber = [&](TermId& id) { id = id == no_term ? no_term : ids[id]; };
    const auto remake = [&](const Term& term) {
        const auto [a, b, c] = term.operands;
        switch (term.op) {
            case Op::input: return build.input(Input::unpack(term.value), term.type);
            case Op::select: return build.select(a, b, c);
            case Op::negation: return build.negation(a);
            case Op::conjunction: return build.both(a, b);
            case Op::disjunction: return build.either(a, b);
            case Op::exit: return build.seen_from(term.loop, a);
            default:
                return is_any_of(family_of(term.op), OpFamily::known, OpFamily::data)
                           ? build.adopt(term)
                           : build.make(term.op, term.type, a, b, term.value);
        }
    };
    for (Term term : from.list) {
        for (TermId& operand : term.operands) renumber(operand);
        ids.push_back(remake(term));
    }
    return ids;
}

std::vector<TermId> rebuild(const Terms& from, Builder& build) {
    Terms& terms = build.terms();
    terms.tables = from.tables;
    terms.loops = from.loops;
    std::vector<TermId> ids = copy_terms(from, build);
    const auto renumber = [&](TermId& id) { id = id == no_term ? no_term : ids[id]; };
    for (Loop& loop : terms.loops) {
        renumber(loop.entered);
        renumber(loop.again);
        for (LoopVariable& variable : loop.variables)
            for (TermId* id : {&variable.term, &variable.first, &variable.next}) renumber(*id);
    }
    return ids;
}

}  // namespace pixvet
