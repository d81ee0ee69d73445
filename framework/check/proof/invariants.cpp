#include "check/proof/invariants.hpp"

#include <algorithm>

#include "check/proof/narrow.hpp"

namespace pixvet {
namespace {

/// The ranges that one loop's variables take from some terms, when a condition holds.
class Transfer {
public:
    Transfer(const Terms& terms, std::vector<TermId> conditions, std::vector<TermId> values)
        : conditions_(std::move(conditions)), values_(std::move(values)) {
        std::vector<TermId> roots = conditions_;
        roots.insert(roots.end(), values_.begin(), values_.end());
        slice_ = slice(terms, roots, Loops::cut);
    }

    std::vector<Range> apply(const std::vector<Range>& whole, Budget& budget) const {
        std::vector<Range> ranges = slice_.pick(whole);
        for (TermId id = 0; id < slice_.terms.size(); ++id)
            if (slice_.terms[id].operands[0] != no_term) ranges[id] = Range::all(slice_.terms[id].type);
        bool possible = true;
        for (const TermId condition : conditions_) {
            Range& range = ranges[slice_.find(condition)];
            range = meet(range, Range::boolean(false, true));
            possible = possible && !range.empty();
        }
        possible = possible && narrow(slice_.terms, ranges, budget);
        std::vector<Range> result;
        result.reserve(values_.size());
        for (const TermId value : values_)
            result.push_back(possible ? ranges[slice_.find(value)] : Range::none());
        return result;
    }

private:
    std::vector<TermId> conditions_;
    std::vector<TermId> values_;
    Slice slice_;
};

/// Moves an end of `old` that `grown` has passed out to the next of the `stops`, or to the end of the type.
Range widen(const Range& old, Range grown, const std::vector<std::int64_t>& stops, Type type) {
    const Range all = Range::all(type);
    if (type.is_float)
        return Range::floats(grown.low < old.low ? all.low : old.low,
                             grown.high > old.high ? all.high : old.high, grown.nan);
    std::int64_t lo = all.lo;
    std::int64_t hi = all.hi;
    for (const std::int64_t stop : stops) {
        if (stop <= grown.lo) lo = std::max(lo, stop);
        if (stop >= grown.hi) hi = std::min(hi, stop);
    }
    if (grown.lo < old.lo) grown.lo = lo;
    if (grown.hi > old.hi) grown.hi = hi;
    return type == bool1 ? grown : Range::between(grown.lo, grown.hi, grown.zeros);
}

class Invariants {
public:
    Invariants(const Terms& terms, std::vector<Range>& ranges) : terms_(terms), ranges_(ranges) {
        for (LoopId id = 0; id < std::ssize(terms.loops); ++id) {
            const Loop& loop = terms.loops[id];
            std::vector<TermId> firsts;
            std::vector<TermId> nexts;
            for (const LoopVariable& variable : loop.variables) {
                firsts.push_back(variable.first);
                nexts.push_back(variable.next);
            }
            needs_inner_.push_back(!firsts.empty() && needs_inner_loops(id));
            if (firsts.empty()) {
                entries_.emplace_back(Terms{}, firsts, firsts);
                steps_.emplace_back(Terms{}, firsts, firsts);
                continue;
            }
            const std::vector<TermId> limits = limits_of(id);
            firsts.insert(firsts.end(), limits.begin(), limits.end());
            entries_.emplace_back(terms, std::vector{loop.entered}, firsts);
            steps_.emplace_back(terms, std::vector{loop.entered, loop.again}, nexts);
        }
    }

    /// Finds the ranges of the variables of the loops in `outer`, for the present ranges of its own.
    void solve_within(LoopId outer) {
        for (LoopId id = outer + 1; id < std::ssize(terms_.loops); ++id)
            if (terms_.loops[id].parent == outer) solve(id);
    }

private:
    /// The values from outside the loop that its exit tests compare with.
    std::vector<TermId> limits_of(LoopId id) const {
        const Slice tests = slice(terms_, std::array{terms_.loops[id].again}, Loops::cut);
        std::vector<TermId> limits;
        for (const Term& term : tests.terms.list) {
            if (term.loop != id || (term.op != Op::eq && term.op != Op::slt && term.op != Op::ult)) continue;
            for (const TermId operand : {term.operands[0], term.operands[1]})
                if (tests.terms[operand].loop != id) limits.push_back(tests.origin[operand]);
        }
        return limits;
    }

    /// Whether the loop's next iteration hangs on the variables of a loop inside it, beyond its having ended.
    bool needs_inner_loops(LoopId id) const {
        std::vector<TermId> roots{terms_.loops[id].again};
        for (const LoopVariable& variable : terms_.loops[id].variables) roots.push_back(variable.next);
        return std::ranges::any_of(slice(terms_, roots, Loops::ending).terms.list, [&](const Term& term) {
            return term.op == Op::loop_variable && term.loop != id && terms_.within(term.loop, id);
        });
    }

    void forget_within(LoopId outer) {
        for (LoopId id = outer + 1; id < std::ssize(terms_.loops); ++id)
            if (terms_.within(id, outer))
                for (const LoopVariable& variable : terms_.loops[id].variables)
                    ranges_[variable.term] = Range::all(terms_[variable.term].type);
    }

    void solve(LoopId id) {
        const std::vector<LoopVariable>& variables = terms_.loops[id].variables;
        const auto set_own = [&](auto range_of) {
            for (std::size_t i = 0; i < variables.size(); ++i) ranges_[variables[i].term] = range_of(i);
        };
        const auto set_all = [&](auto range_of) {
            set_own(range_of);
            solve_within(id);
        };
        // Solving the inner loops in every round takes time that is exponential in their depth.
        const auto suppose = [&](auto range_of) {
            set_own(range_of);
            needs_inner_[id] ? solve_within(id) : forget_within(id);
        };
        const auto any_value = [&](std::size_t i) { return Range::all(terms_[variables[i].term].type); };
        if (variables.empty() || budget_.exhausted()) return set_all(any_value);
        const std::vector<Range> first = entries_[id].apply(ranges_, budget_);
        if (first[0].empty()) return set_all(any_value);  // never entered

        std::vector<std::int64_t> stops{0};
        for (std::size_t i = variables.size(); i < first.size(); ++i)
            for (const Wide stop : {Wide{first[i].lo} - 1, Wide{first[i].lo}, Wide{first[i].lo} + 1,
                                    Wide{first[i].hi} - 1, Wide{first[i].hi}, Wide{first[i].hi} + 1})
                stops.push_back(static_cast<std::int64_t>(stop));

        constexpr int rounds_with_stops = 5;
        suppose([&](std::size_t i) { return first[i]; });
        for (int round = 0;; ++round) {
            if (budget_.exhausted()) return set_all(any_value);
            if (round == rounds_with_stops) stops.clear();
            const std::vector<Range> next = steps_[id].apply(ranges_, budget_);
            const auto grown = [&](std::size_t i) { return join(ranges_[variables[i].term], next[i]); };
            bool stable = true;
            for (std::size_t i = 0; i < variables.size(); ++i)
                stable = stable && grown(i) == ranges_[variables[i].term];
            // Once no step leaves the ranges, every value is a first one or the result of a step from them.
            if (stable) return set_all([&](std::size_t i) { return join(first[i], next[i]); });
            suppose([&](std::size_t i) {
                const TermId term = variables[i].term;
                return widen(ranges_[term], grown(i), stops, terms_[term].type);
            });
        }
    }

    const Terms& terms_;
    std::vector<Range>& ranges_;
    std::vector<Transfer> entries_;  // by loop: its variables' first values, then its limits
    std::vector<Transfer> steps_;
    std::vector<bool> needs_inner_;
    Budget budget_{20'000'000};
};

}  // namespace

void find_invariants(const Terms& terms, std::vector<Range>& ranges) {
    const auto evaluate_all_but = [&](Op kept) {
        for (TermId id = 0; id < terms.size(); ++id) {
            const Op op = terms[id].op;
            if (op != Op::input && op != Op::work_item && op != kept) ranges[id] = terms.evaluate(id, ranges);
        }
    };
    evaluate_all_but(Op::input);
    if (terms.loops.size() == 1) return;
    Invariants(terms, ranges).solve_within(no_loop);
    evaluate_all_but(Op::loop_variable);
}

}  // namespace pixvet
