// Loops as polynomials. All that holds of every iteration is read on the path into the loop.

#include <algorithm>

#include "check/symbolic/algebra.hpp"

namespace pixvet {

/// Its own variables are leaves there.
Path& Algebra::loop_path(LoopId loop, bool goes_on) {
    if (const auto known = loop_paths_.find({loop, goes_on}); known != loop_paths_.end())
        return known->second;
    Path made(*this, terms().loops[loop].entered, loop);
    if (goes_on) made.assume(terms().loops[loop].again, true);
    return loop_paths_.try_emplace({loop, goes_on}, std::move(made)).first->second;
}

bool Algebra::is_invariant(const Polynomial& value, LoopId loop) const {
    return std::ranges::none_of(atoms_.leaves(value),
                                [&](AtomId id) { return terms().within(atoms_.loop_of(id), loop); });
}

std::optional<Form> Algebra::closed_form(TermId variable) {
    if (const auto known = closed_forms_.find(variable); known != closed_forms_.end()) return known->second;
    closed_forms_[variable].reset();
    const LoopVariable* own = terms().variable_of(variable);
    const LoopId loop = terms()[variable].loop;
    if (own == nullptr) return std::nullopt;
    Path& inside = loop_path(loop, false);
    const Form next = inside.form(own->next);
    const Polynomial step = next.value - atoms_.make(Atom::leaf, variable);
    if (!is_invariant(step, loop)) return std::nullopt;
    const Form first = inside.form(own->first);
    return closed_forms_[variable] =
               first.to(first.value + step * atoms_.make(Atom::iteration, loop), next.needs);
}

std::optional<Algebra::Count> Algebra::count_by(TermId test, LoopId loop) {
    Path& entry = path(terms().loops[loop].entered);
    const bool is_negated = terms()[test].op == Op::negation;
    const TermId comparison = is_negated ? terms()[test].operands[0] : test;
    const Term& term = terms()[comparison];
    const bool runs_until = is_negated && term.op == Op::eq && term.operand_type.bits >= 32;
    std::optional<Form> margin = entry.margin(comparison, !is_negated);
    if (runs_until) {
        const Form a = entry.as_signed(term.operands[0]);
        const Form b = entry.as_signed(term.operands[1]);
        margin = a.to(a.value - b.value, b.needs);
    }
    if (!margin) return std::nullopt;
    const auto [step, start] = margin->value.divided_by(atoms_.make(Atom::iteration, loop));
    if (!step.is_constant() || step.constant() == 0 || !is_invariant(start, loop)) return std::nullopt;
    if (runs_until) {
        const auto [count, rest] = start.divided_by(-step);
        const std::optional<Needs> needs = rest == Polynomial() ? entry.require(count) : std::nullopt;
        return needs ? std::optional(Count{margin->to(count, *needs), test}) : std::nullopt;
    }
    if (step.constant() > 0) return std::nullopt;
    return Count{margin->to(entry.extreme(Atom::greatest, entry.quotient(start - step, -step), 0)), test};
}

const std::vector<Algebra::Count>& Algebra::counts_of(LoopId loop) {
    const auto [known, is_new] = counts_.try_emplace(loop);
    if (!is_new) return known->second;
    const std::vector<TermId> tests = conjuncts(terms(), terms().loops[loop].again);
    for (const TermId test : tests) {
        if (std::optional<Count> count = count_by(test, loop)) {
            count->is_exact = tests.size() == 1;
            known->second.push_back(*count);
        }
    }
    return known->second;
}

std::optional<Form> Algebra::final_value(TermId exit) {
    const auto loop = static_cast<LoopId>(terms()[exit].value);
    const std::vector<Count>& counts = counts_of(loop);
    if (counts.empty() || !counts[0].is_exact) return std::nullopt;
    const Form each = path(terms().loops[loop].entered).form(terms()[exit].operands[0]);
    const Form& count = counts[0].iterations;
    const Polynomial last = each.value.with(atoms_.make(Atom::iteration, loop).sole_atom(), count.value);
    return is_invariant(last, loop) ? std::optional(each.to(last, count.needs)) : std::nullopt;
}

std::vector<Form> Algebra::loop_facts(AtomId id) {
    if (const auto known = loop_facts_.find(id); known != loop_facts_.end()) return known->second;
    loop_facts_[id];
    const Atom& atom = atoms_[id];
    const Polynomial self = Polynomial::of(id);
    const LoopId loop = atoms_.loop_of(id);
    std::vector<Form> facts;
    if (atom.kind == Atom::iteration) {
        for (const Count& count : counts_of(loop))
            facts.push_back(count.iterations.to(count.iterations.value - self));
    } else if (const LoopVariable* variable = terms().variable_of(atom.term)) {
        Path& onward = loop_path(loop, true);
        const Form first = onward.as_signed(variable->first);
        const Form next = onward.as_signed(variable->next);
        const Polynomial step = next.value - self;
        const auto add = [&](const Polynomial& of_step, const Polynomial& fact) {
            if (onward.proves(of_step)) facts.push_back(first.to(fact, next.needs));
        };
        add(step, self - first.value);
        add(-step, first.value - self);
        if (facts.size() == 1 && onward.proves(step) &&
            atoms_[atoms_.make(Atom::iteration, loop).sole_atom()].rank < atom.rank)
            add(1 - step, first.value + atoms_.make(Atom::iteration, loop) - self);
    }
    std::erase_if(facts, [&](const Form& fact) { return atoms_.top(fact.value) != id; });
    return loop_facts_[id] = facts;
}

}  // namespace pixvet
