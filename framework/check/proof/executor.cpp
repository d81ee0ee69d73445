#include "check/proof/executor.hpp"

#include <algorithm>

namespace pixvet {

struct Executor::Run {
    const Box& box;
    LoopId observed;
    const Observer& observer;
    Budget& budget;
    const MarkObserver* at_mark = nullptr;
    std::span<const LoopId> abridged;
    std::uint64_t iteration = 0;
};

Executor::Executor(const Terms& terms, const std::vector<Range>& invariants, const Plan& plan)
    : terms_(terms),
      invariants_(invariants),
      bodies_(terms.loops.size()),
      exits_(terms.loops.size()),
      has_marks_(terms.loops.size()),
      values_(invariants) {
    // A term is evaluated as soon as the last loop and the last mark that it needs are past, so it is ready
    // for any later one.
    using Place = std::pair<LoopId, int>;  // as in a Mark: after, and order
    std::vector<Place> after(terms.size());
    for (const Mark& mark : plan.marks)
        for (const TermId id : mark.defined) after[id] = {mark.after, mark.order};
    for (TermId id = 0; id < terms.size(); ++id) {
        const Term& term = terms[id];
        if (term.op == Op::exit) {
            after[id] = {static_cast<LoopId>(term.value), 0};
            exits_[term.value].push_back(id);
            continue;
        }
        for (const TermId operand : term.operands)
            if (operand != no_term) after[id] = std::max(after[id], after[operand]);
        if (term.op == Op::constant) values_[id] = terms.evaluate(id, {});
        if (std::ranges::find(plan.pinned, id) != plan.pinned.end()) continue;
        if (term.operands[0] != no_term || term.op == Op::work_item)
            bodies_[term.loop].push_back({.term = id});
    }
    for (LoopId id = 1; id < std::ssize(terms.loops); ++id)
        if (terms.loops[id].again != no_term) bodies_[terms.loops[id].parent].push_back({.loop = id});
    for (int i = 0; i < std::ssize(plan.marks); ++i) {
        bodies_[plan.marks[i].loop].push_back({.mark = i});
        for (LoopId id = plan.marks[i].loop; id != no_loop; id = terms.loops[id].parent)
            has_marks_[id] = true;
    }
    for (std::vector<Step>& body : bodies_)
        std::ranges::stable_sort(body, {}, [&](const Step& step) {
            if (step.mark >= 0)
                return std::pair(Place{plan.marks[step.mark].after, plan.marks[step.mark].order}, no_term);
            return std::pair(step.term == no_term ? Place{step.loop, 0} : after[step.term], step.term);
        });
}

void Executor::trace(const Box& box, const MarkObserver& observer, Budget& budget,
                     std::span<const LoopId> abridged) {
    const Observer go_on = [](const std::vector<Range>&, bool) { return true; };
    Run run{box, no_loop, go_on, budget, &observer, abridged};
    run_body(no_loop, true, run);
}

void Executor::run(const Box& box, LoopId loop, const Observer& observer, Budget& budget) {
    Run run{box, loop, observer, budget};
    run_body(no_loop, true, run);
}

bool Executor::run_body(LoopId id, bool certain, Run& run) {
    run.budget.spend(1 + std::ssize(bodies_[id]));
    for (const Step& step : bodies_[id]) {
        if (step.mark >= 0) {
            if (run.at_mark != nullptr) (*run.at_mark)(step.mark, certain, run.iteration);
            continue;
        }
        if (step.term == no_term) {
            if (!run_loop(step.loop, certain, run)) return false;
            continue;
        }
        const Term& term = terms_[step.term];
        values_[step.term] =
            term.op == Op::work_item ? run.box[term.value] : terms_.evaluate(step.term, values_);
    }
    return id != run.observed || run.observer(values_, certain);
}

std::vector<Range> Executor::advanced(LoopId id, const std::vector<Range>& coming, std::int64_t count) const {
    std::vector<Range> values;
    for (const LoopVariable& variable : terms_.loops[id].variables) {
        const Range& start = coming[values.size()];
        Range& value = values.emplace_back(invariants_[variable.term]);
        const Term& next = terms_[variable.next];
        const auto [a, b, unused] = next.operands;
        const TermId step = a == variable.term ? b : b == variable.term ? a : no_term;
        if (next.op != Op::add || step == no_term || terms_.within(terms_[step].loop, id) ||
            !values_[step].single() || start.empty())
            continue;
        const Wide distance = Wide{values_[step].lo} * count;
        const Range all = Range::all(next.type);
        if (start.lo + distance >= all.lo && start.hi + distance <= all.hi)
            value = Range::between(static_cast<std::int64_t>(start.lo + distance),
                                   static_cast<std::int64_t>(start.hi + distance));
    }
    return values;
}

/// To their values in all of the `count` iterations that are coming.
void Executor::set_variables(LoopId id, const std::vector<Range>& coming, std::int64_t count) {
    // The first and the last alone might share low bits that those between them do not.
    const std::vector<Range> second = advanced(id, coming, 1);
    const std::vector<Range> last = advanced(id, coming, count - 1);
    for (std::size_t i = 0; i < coming.size(); ++i)
        values_[terms_.loops[id].variables[i].term] = join(join(coming[i], second[i]), last[i]);
}

/// Of those that are coming, as many as can be shown to be followed by another; 0 if they are few.
std::int64_t Executor::count_sure_iterations(LoopId id, const std::vector<Range>& coming, const Run& run) {
    constexpr std::int64_t least = 8, most = std::int64_t{1} << 30;
    Run silent{run.box, no_loop, run.observer, run.budget};
    const auto go_on = [&](std::int64_t count) {
        set_variables(id, coming, count);
        run_body(id, false, silent);
        return values_[terms_.loops[id].again].is_true();
    };
    std::int64_t count = 0;
    for (std::int64_t more = least; more <= most && go_on(more); more *= 2) count = more;
    for (std::int64_t step = count / 2; step > 0; step /= 2)
        if (go_on(count + step)) count += step;
    return count;
}

bool Executor::run_loop(LoopId id, bool certain, Run& run) {
    // Where data decides whether a loop goes on, it may never be seen to end.
    constexpr int most_uncertain_iterations = 256;
    const Loop& loop = terms_.loops[id];
    if (exits_[id].empty() && !has_marks_[id] && !terms_.within(run.observed, id)) return true;
    if (values_[loop.entered].is_false()) {
        for (const TermId exit : exits_[id]) values_[exit] = invariants_[exit];
        return true;
    }

    for (const TermId exit : exits_[id]) values_[exit] = Range::none();
    std::vector<Range> coming;
    coming.reserve(loop.variables.size());
    for (const LoopVariable& variable : loop.variables) coming.push_back(values_[variable.first]);
    const std::uint64_t outer = run.iteration;
    std::uint64_t iteration = outer * 0x9E3779B97F4A7C15;
    const bool is_abridged = std::ranges::find(run.abridged, id) != run.abridged.end();
    if (const std::int64_t count = is_abridged ? count_sure_iterations(id, coming, run) : 0; count > 0) {
        for (const std::int64_t number : {count - 1, count}) {
            run.iteration = iteration + number;
            set_variables(id, coming, count);
            run_body(id, certain, run);
        }
        iteration += count;
        coming = advanced(id, coming, count);
    }
    for (int uncertain = 0;;) {
        run.iteration = ++iteration;
        const bool is_last = run.budget.exhausted() || uncertain > most_uncertain_iterations;
        for (std::size_t i = 0; i < coming.size(); ++i) {
            const TermId term = loop.variables[i].term;
            const Range both = meet(coming[i], invariants_[term]);
            values_[term] = is_last || both.empty() ? invariants_[term] : both;
        }
        if (!run_body(id, certain && uncertain == 0 && !is_last, run)) return false;
        run.iteration = outer;
        const Range again = values_[loop.again];
        if (is_last || !again.is_true())
            for (const TermId exit : exits_[id])
                values_[exit] = join(values_[exit], values_[terms_[exit].operands[0]]);
        if (is_last || again.is_false()) return true;
        if (uncertain > 0 || !again.is_true()) ++uncertain;
        for (std::size_t i = 0; i < coming.size(); ++i) coming[i] = values_[loop.variables[i].next];
    }
}

}  // namespace pixvet
