#include "check/proof/relations.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace pixvet {
namespace {

struct Candidate {
    LoopId loop = no_loop;
    TermId fact = no_term;
    TermId fails_at_first = no_term;
    TermId fails_next = no_term;
};

/// The constant that a variable starts from, through the loops around its own; else no_term.
TermId starting_constant(const Terms& terms, TermId id) {
    while (terms[id].op == Op::loop_variable) id = terms.variable_of(id)->first;
    return terms[id].op == Op::constant && !terms[id].type.is_float && terms[id].type != bool1 ? id : no_term;
}

std::vector<Candidate> candidates_of(Builder& build) {
    constexpr std::size_t most = 48;
    const Terms& terms = build.terms();
    std::vector<Candidate> candidates;
    for (LoopId id = 1; id < std::ssize(terms.loops); ++id) {
        const Loop& loop = terms.loops[id];
        for (const LoopVariable& flag : loop.variables) {
            for (const LoopVariable& other : loop.variables) {
                const TermId start = starting_constant(terms, other.term);
                if (terms[flag.term].type != bool1 || start == no_term || candidates.size() == most) continue;
                const auto fails = [&](TermId LoopVariable::*when) {
                    const TermId has_moved = build.negation(build.make(Op::eq, other.*when, start));
                    return build.both(loop.entered, build.both(flag.*when, has_moved));
                };
                candidates.push_back({id, build.negation(fails(&LoopVariable::term)),
                                      fails(&LoopVariable::first),
                                      build.both(loop.again, fails(&LoopVariable::next))});
            }
        }
    }
    return candidates;
}

}  // namespace

std::map<TermId, TermId> facts_of_extremes(Builder& build) {
    const Terms& terms = build.terms();
    std::map<TermId, std::map<TermId, TermId>> tests;  // by their two operands
    for (TermId id = 0; id < terms.size(); ++id) {
        const auto [a, b, unused] = terms[id].operands;
        if (terms[id].op == Op::feq) tests[std::max(a, b)][std::min(a, b)] = id;
    }
    std::map<TermId, TermId> facts;
    for (const auto& [extreme, own] : tests) {
        if (!is_any_of(terms[extreme].op, Op::fmin, Op::fmax, Op::select)) continue;
        const auto is_matched = [&, &own = own](const auto& self, TermId id, int depth) -> TermId {
            const Term term = terms[id];
            if (own.contains(id)) return own.at(id);
            if (depth == 0 || !is_any_of(term.op, Op::fmin, Op::fmax, Op::select)) return build.boolean(true);
            const std::size_t first = term.op == Op::select ? 1 : 0;
            const TermId one = self(self, term.operands[first], depth - 1);
            const TermId other = self(self, term.operands[first + 1], depth - 1);
            return term.op == Op::select ? build.select(term.operands[0], one, other)
                                         : build.either(one, other);
        };
        const TermId is_number = build.make(Op::fle, build.floating(-HUGE_VAL, build.type(extreme)), extreme);
        facts[extreme] = build.either(build.negation(is_number), is_matched(is_matched, extreme, 6));
    }
    return facts;
}

TermId facts_of_flags(Builder& build, const Prover& prover) {
    const Terms& terms = build.terms();
    std::vector<Candidate> candidates = candidates_of(build);
    const auto all_of = [&](const auto& is_wanted) {
        TermId facts = build.boolean(true);
        for (const Candidate& candidate : candidates)
            if (is_wanted(candidate.loop)) facts = build.both(facts, candidate.fact);
        return facts;
    };
    // As in Houdini: those that do not follow from the rest are dropped, until all do.
    for (std::size_t count = 0; std::exchange(count, candidates.size()) != candidates.size();) {
        std::vector<std::array<TermId, 2>> goals;
        goals.reserve(candidates.size());
        for (const Candidate& one : candidates)
            goals.push_back(
                {build.both(all_of([&](LoopId id) { return id < one.loop; }), one.fails_at_first),
                 build.both(all_of([&](LoopId id) { return id < one.loop || terms.within(id, one.loop); }),
                            one.fails_next)});
        const Prover judge = prover.for_terms(terms);
        std::vector<Candidate> kept;
        for (std::size_t i = 0; i < goals.size(); ++i)
            if (std::ranges::all_of(goals[i],
                                    [&](TermId goal) { return judge.refutes(goal, judge.all_items()); }))
                kept.push_back(candidates[i]);
        candidates = std::move(kept);
    }
    return all_of([](LoopId) { return true; });
}

}  // namespace pixvet
