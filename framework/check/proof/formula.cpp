#include "check/proof/formula.hpp"

#include "check/model/builder.hpp"
#include "check/proof/narrow.hpp"

namespace pixvet {
namespace {

/// What each iteration adds to a variable, if that is always the same.
TermId step_of(const LoopVariable& variable, LoopId loop, Builder& build) {
    const Terms& terms = build.terms();
    const Term next = terms[variable.next];
    const auto is_fixed = [&](TermId id) { return !terms.within(terms[id].loop, loop); };
    const auto [a, b, unused] = next.operands;
    if (variable.next == variable.term && !next.type.is_float && next.type != bool1)
        return build.integer(0, next.type);
    if (next.op == Op::add && a == variable.term && is_fixed(b)) return b;
    if (next.op == Op::add && b == variable.term && is_fixed(a)) return a;
    if (next.op == Op::sub && a == variable.term && is_fixed(b))
        return build.make(Op::sub, build.integer(0, next.type), b);
    return no_term;
}

/// Each counting variable is its first value plus its step times the number of the iteration.
TermId induction_facts(LoopId id, Builder& build, std::vector<Range>& ranges) {
    const Terms& terms = build.terms();
    const auto range = [&](TermId term) {
        while (std::ssize(ranges) <= term) ranges.push_back(terms.evaluate(std::ssize(ranges), ranges));
        return ranges[term];
    };
    const Loop& loop = terms.loops[id];
    const TermId iteration = build.fresh(Op::unknown, int64, id);
    TermId facts = build.boolean(true);
    for (const LoopVariable& variable : loop.variables) {
        const TermId step = step_of(variable, id, build);
        if (step == no_term) continue;
        const Type type = build.type(step);
        const TermId advance = build.make(Op::mul, build.resize(iteration, type, false), step);
        const TermId value = build.make(Op::add, variable.first, advance);
        facts = build.both(facts, build.make(Op::eq, variable.term, value));

        // The loop's test may keep it from wrapping: then it only moves one way, and only so far.
        std::vector<Range> going_on = ranges;
        while (std::ssize(going_on) < terms.size()) going_on.push_back(range(std::ssize(going_on)));
        Budget unlimited(0);
        if (!assume(terms, loop.entered, going_on, unlimited) ||
            !assume(terms, loop.again, going_on, unlimited)) {
            facts = build.both(facts, build.equals(iteration, 0));
            continue;
        }
        const Range from = going_on[variable.term];
        const Range by = going_on[step];
        const Range all = Range::all(type);
        if (Wide{from.lo} + by.lo < all.lo || Wide{from.hi} + by.hi > all.hi || by.contains(0)) continue;
        const TermId backwards = by.lo > 0 ? build.make(Op::slt, variable.term, variable.first)
                                           : build.make(Op::slt, variable.first, variable.term);
        const Wide most = (Wide{from.hi} - from.lo) / (by.lo > 0 ? Wide{by.lo} : -Wide{by.hi}) + 2;
        facts = build.both(facts, build.negation(backwards));
        if (most > Range::all(int64).hi) continue;
        const TermId limit = build.integer(static_cast<std::int64_t>(most), int64);
        facts = build.both(facts, build.make(Op::ult, iteration, limit));
    }
    const TermId result = build.either(build.negation(loop.entered), facts);
    range(terms.size() - 1);
    return result;
}

}  // namespace

std::optional<Formula> make_formula(Terms terms, std::vector<Range> invariants, TermId goal) {
    Builder build(terms);
    for (LoopId id = 1; id < std::ssize(terms.loops); ++id)
        if (!terms.loops[id].variables.empty())
            goal = build.both(induction_facts(id, build, invariants), goal);
    while (std::ssize(invariants) < terms.size())
        invariants.push_back(terms.evaluate(std::ssize(invariants), invariants));

    Slice part = slice(terms, std::array{goal}, Loops::cut);
    Formula formula{.ranges = part.pick(invariants), .goal = part.find(goal)};
    Budget unlimited(0);
    if (!assume(part.terms, formula.goal, formula.ranges, unlimited)) return std::nullopt;
    formula.terms = std::move(part.terms.list);
    return formula;
}

}  // namespace pixvet
