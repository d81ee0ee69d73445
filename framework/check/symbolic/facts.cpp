// Conditions: what follows from one, and what one needs.

#include <algorithm>

#include "check/proof/narrow.hpp"
#include "check/symbolic/algebra.hpp"

namespace pixvet {
namespace {

/// Beyond so many, no more are combined.
constexpr int most_facts = 120;
constexpr int deepest_case = 12;

std::optional<Needs> needs_of_both(std::optional<Needs> first,
                                   const std::function<std::optional<Needs>()>& second) {
    const std::optional<Needs> more = first ? second() : std::nullopt;
    if (!more) return std::nullopt;
    first->insert(more->begin(), more->end());
    return first;
}

}  // namespace

Path::Path(Algebra& algebra, TermId condition, LoopId cut)
    : algebra_(&algebra), atoms_(&algebra.atoms()), cut_(cut) {
    std::vector<TermId> conditions;
    for (const Contract& contract : algebra.summary().contracts) conditions.push_back(contract.holds);
    if (condition != no_term) conditions.push_back(condition);

    std::vector<Range> ranges = atoms_->prover().invariants();
    for (const TermId one : conditions) {
        is_impossible_ = is_impossible_ || ranges[one].is_false();
        ranges[one] = Range::boolean(false, true);
    }
    Budget used(0);
    is_impossible_ = is_impossible_ || !narrow(algebra.terms(), ranges, used);
    constexpr int evaluations_per_step = 400;
    algebra.spend(-used.left() / evaluations_per_step);
    ranges_ =
        std::make_shared<const std::vector<Range>>(is_impossible_ ? atoms_->prover().invariants() : ranges);
    for (const TermId one : conditions) assume(one, true);
}

std::optional<bool> Path::outcome_of(TermId condition) const {
    if (range(condition).single()) return range(condition).is_true();
    if (const auto known = outcomes_.find(condition); known != outcomes_.end()) return known->second;
    const Term& term = algebra_->terms()[condition];
    const std::optional<bool> inner = term.op == Op::negation ? outcome_of(term.operands[0]) : std::nullopt;
    return inner ? std::optional(!*inner) : std::nullopt;
}

void Path::assume(TermId condition, bool outcome) {
    is_impossible_ = is_impossible_ || outcome_of(condition) == !outcome;
    if (is_impossible_ || !outcomes_.try_emplace(condition, outcome).second) return;
    const Term& term = algebra_->terms()[condition];
    const auto [a, b, unused] = term.operands;
    switch (term.op) {
        case Op::negation: return assume(a, !outcome);
        case Op::conjunction:
        case Op::disjunction: {
            const bool is_both = outcome == (term.op == Op::conjunction);
            const bool needs_first = is_both || outcome_of(b) == !outcome;
            const bool needs_second = is_both || outcome_of(a) == !outcome;
            if (needs_first) assume(a, outcome);
            if (needs_second) assume(b, outcome);
            if (!needs_first && !needs_second) alternatives_.push_back(condition);
            return;
        }
        case Op::eq: return assume_equality(term, outcome);
        default: return assume_order(condition, outcome);
    }
}

void Path::assume_order(TermId comparison, bool outcome) {
    const Term& term = algebra_->terms()[comparison];
    if (term.op == Op::ult) {
        // A value that is below a size without its sign is not negative.
        const Form limit = as_unsigned(term.operands[outcome ? 1 : 0]);
        if (fits(limit.value, term.operand_type.bits)) {
            const Form value = as_signed(term.operands[outcome ? 0 : 1]);
            add_fact(value.to(value.value, limit.needs));
            return add_fact(value.to(limit.value - value.value - (outcome ? 1 : 0), limit.needs));
        }
    }
    if (const std::optional<Form> fact = margin(comparison, outcome)) add_fact(*fact);
}

void Path::assume_equality(const Term& test, bool outcome) {
    const auto [a, b, unused] = test.operands;
    if (test.operand_type == bool1) return;
    if (const Term& rest = algebra_->terms()[a];
        outcome && is_any_of(rest.op, Op::srem, Op::urem) && range(b) == Range::exactly(0)) {
        const Form dividend =
            rest.op == Op::srem ? as_signed(rest.operands[0]) : as_unsigned(rest.operands[0]);
        const Range& divisor = range(rest.operands[1]);
        if (dividend.needs.empty() && divisor.single() && divisor.lo > 0)
            add_need({dividend.value, divisor.lo});
    }
    // Narrowing has fixed it, which hides how it is computed.
    const auto value_of = [&](TermId id) {
        const Term& term = algebra_->terms()[id];
        const std::optional<Form> parts = range(id).single() ? read(term, id) : std::nullopt;
        return parts && fits(parts->value, term.type.bits) ? *parts : as_signed(id);
    };
    const Form first = value_of(a);
    const Form second = value_of(b);
    for (const Polynomial& gap : {first.value - second.value, second.value - first.value})
        if (outcome || proves(gap)) add_fact(first.to(outcome ? gap : gap - 1, second.needs));
}

void Path::add_need(const Need& need) {
    if (need.divisor == 0) return add_fact({need.value});
    multiples_.insert(need);
}

void Path::forget_failures() {
    std::erase_if(proofs_, [](const auto& proof) { return !proof.second; });
    std::erase_if(intervals_, [](const auto& known) { return known.first.second; });
    lower_bounds_.clear();
    cases_.clear();
}

void Path::add_fact(const Form& fact) {
    const Form own{reduced(fact.value), fact.needs};
    const Bounds bounds = interval(own.value);
    if (bounds.hi < 0 && own.needs.empty()) is_impossible_ = true;
    const AtomId top = atoms_->top(own.value);
    if (top == no_atom || is_impossible_ || (bounds.lo >= 0 && !atoms_->input_of(top))) return;
    const auto [factor, rest] = own.value.divided_by(Polynomial::of(top));
    std::vector<Form>& known = facts_[top];
    const auto implies = [](const Form& one, const Form& other) {
        const Polynomial gap = other.value - one.value;
        return gap.is_constant() && gap.constant() >= 0 && std::ranges::includes(other.needs, one.needs);
    };
    if (factor.has(top) || std::ranges::any_of(known, [&](const Form& other) { return implies(other, own); }))
        return;
    std::erase_if(known, [&](const Form& other) { return implies(own, other); });
    known.push_back(own);
    ++fact_count_;
    algebra_->spend(1);
    forget_failures();

    const Atom& atom = (*atoms_)[top];
    if (!factor.is_constant()) return;
    if (atom.kind == Atom::leaf && algebra_->terms()[atom.term].op == Op::work_item &&
        factor.constant() < 0 && depth_ == 0 && algebra_->terms()[atom.term].value < 2)
        for (const auto& [atoms, times] : rest.parts())
            if (const auto input = atoms_->input_of(atoms[0]);
                times > 0 && atoms[1] == no_atom && input && !input->is_of_range())
                atoms_->note_size(atoms[0]);
    if (atom.kind == (factor.constant() > 0 ? Atom::least : Atom::greatest))
        for (const Polynomial& operand : {atom.a, atom.b}) add_fact(own.to(own.value.with(top, operand)));
    combine(top, own);
}

/// With each bound on the other side of the atom.
void Path::combine(AtomId top, const Form& fact) {
    constexpr Wide largest_bound = 1 << 12;
    const Polynomial self = Polynomial::of(top);
    const Wide factor = fact.value.divided_by(self).quotient.constant();
    std::vector<Form> others = facts_[top];
    const Bounds bounds = atom_interval(top, false);
    if (magnitude(bounds.lo) < largest_bound) others.push_back({self - bounds.lo});
    if (magnitude(bounds.hi) < largest_bound) others.push_back({bounds.hi - self});
    for (const Form& other : others) {
        const Polynomial opposite = other.value.divided_by(self).quotient;
        if (fact_count_ < most_facts && opposite.is_constant() && (opposite.constant() < 0) != (factor < 0))
            add_fact(fact.to(fact.value * magnitude(opposite.constant()) + other.value * magnitude(factor),
                             other.needs));
    }
}

Needs Path::named_facts() const {
    Needs all;
    for (const auto& [top, facts] : facts_)
        for (const Form& fact : facts)
            if ((*atoms_)[top].sharing() == Sharing::named && fact.needs.empty()) all.insert({fact.value});
    std::ranges::copy_if(multiples_, std::inserter(all, all.end()),
                         [&](const Need& need) { return atoms_->sharing(need.value) == Sharing::named; });
    return all;
}

Path& Path::given(TermId condition, bool outcome) {
    if (const auto known = cases_.find({condition, outcome}); known != cases_.end()) return *known->second;
    if (depth_ == deepest_case) throw TooComplex();
    algebra_->spend(4 + std::ssize(forms_) / 8);
    auto made = std::make_shared<Path>(*this);
    ++made->depth_;
    made->forget_failures();
    made->assume(condition, outcome);
    return *(cases_[{condition, outcome}] = made);
}

std::optional<Needs> Path::establish_equality(const Term& test, bool outcome) {
    const auto [a, b, unused] = test.operands;
    if (test.operand_type == bool1) return std::nullopt;
    if (const Term& rest = algebra_->terms()[a];
        outcome && rest.op == Op::urem && range(b) == Range::exactly(0)) {
        // A power of two divides the modulus, so wrapping does no harm.
        const Range& divisor = range(rest.operands[1]);
        if (!divisor.single() || divisor.lo < 1 || (divisor.lo & (divisor.lo - 1)) != 0) return std::nullopt;
        const Form dividend = form(rest.operands[0]);
        return needs_of_both(dividend.needs, [&] { return require_multiple(dividend.value, divisor.lo); });
    }
    const Form first = as_signed(a);
    const Form second = as_signed(b);
    const Polynomial gap = first.value - second.value;
    return needs_of_both(first.to({}, second.needs).needs, [&]() -> std::optional<Needs> {
        if (outcome) return proves(gap) && proves(-gap) ? std::optional(Needs{}) : std::nullopt;
        return proves(-gap - 1) ? Needs{} : require(gap - 1);
    });
}

std::optional<Needs> Path::establish(TermId condition, bool outcome) {
    if (is_impossible_) return Needs{};
    if (const std::optional<bool> known = outcome_of(condition))
        return *known == outcome ? std::optional(Needs{}) : std::nullopt;
    const Term& term = algebra_->terms()[condition];
    const TermId a = term.operands[0];
    const TermId b = term.operands[1];
    switch (term.op) {
        case Op::negation: return establish(a, !outcome);
        case Op::conjunction:
        case Op::disjunction:
            if (outcome == (term.op == Op::conjunction))
                return needs_of_both(establish(a, outcome), [&] { return establish(b, outcome); });
            return (outcome_of(a) == !outcome ? *this : given(a, !outcome)).establish(b, outcome);
        case Op::eq: return establish_equality(term, outcome);
        default: {
            const std::optional<Form> value = margin(condition, outcome);
            return value ? needs_of_both(value->needs, [&] { return require(value->value); }) : std::nullopt;
        }
    }
}

std::optional<Needs> Path::establish_by_cases(TermId condition, bool outcome, int depth) {
    std::optional<Needs> needs = establish(condition, outcome);
    if (needs || depth == 0) return needs;
    for (const TermId either : std::vector(alternatives_.rbegin(), alternatives_.rend())) {
        const bool holds = outcomes_.at(either);
        const auto in_case = [&](int i) {
            Path& path = given(algebra_->terms()[either].operands[i], holds);
            std::erase(path.alternatives_, either);
            return path.establish_by_cases(condition, outcome, depth - 1);
        };
        needs = needs_of_both(in_case(0), [&] { return in_case(1); });
        if (needs) break;
    }
    return needs;
}

}  // namespace pixvet
