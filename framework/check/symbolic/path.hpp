#pragma once

#include <memory>

#include "check/symbolic/atoms.hpp"

namespace pixvet {

class Algebra;

/// What holds for a work-item wherever some condition does, as inequalities of polynomials. It bounds a value
/// by eliminating its atoms one by one, as Fourier and Motzkin do, until only the launch's own numbers are
/// left. Any function may throw TooComplex.
class Path {
public:
    /// The variables of the `cut` loop are leaves.
    Path(Algebra& algebra, TermId condition, LoopId cut = no_loop);

    bool is_impossible() const { return is_impossible_; }
    const Range& range(TermId term) const { return (*ranges_)[term]; }

    // reading.cpp
    /// Congruent to the term, modulo its type.
    Form form(TermId id);
    Form as_signed(TermId id);
    Form as_unsigned(TermId id);
    /// What is not negative just if a comparison of order has that outcome.
    std::optional<Form> margin(TermId comparison, bool outcome);
    /// Whether it fits so many bits with a sign, at least for sizes and arguments that are not huge.
    bool fits(const Polynomial& value, int bits);

    // facts.cpp
    void assume(TermId condition, bool outcome);
    /// That it is not negative.
    void add_fact(const Form& fact);
    void add_need(const Need& need);
    /// What makes a condition have that outcome.
    std::optional<Needs> establish(TermId condition, bool outcome);
    /// The same, case by case if the path has alternatives.
    std::optional<Needs> establish_by_cases(TermId condition, bool outcome, int depth = 2);
    /// Those that hold without needs, and that a contract can state.
    Needs named_facts() const;

    // bounds.cpp
    /// That it is not negative.
    bool proves(const Polynomial& value);
    /// What makes it so.
    std::optional<Needs> require(const Polynomial& value);
    std::optional<Needs> require_multiple(const Polynomial& value, Wide divisor);
    /// In the atoms that are shared at least so widely.
    std::optional<Form> lower_bound(const Polynomial& value, Sharing kept);
    std::optional<Form> upper_bound(const Polynomial& value, Sharing kept);
    Polynomial extreme(Atom::Kind kind, const Polynomial& a, const Polynomial& b);
    Polynomial quotient(const Polynomial& dividend, const Polynomial& divisor);

private:
    class Elimination;

    // reading.cpp
    std::optional<Form> read(const Term& term, TermId id);
    std::optional<Form> read_choice(const Term& term, TermId id);
    std::optional<Form> read_division(const Term& term);
    std::optional<Form> read_mask(const Term& term, TermId id);
    std::optional<Form> read_whole_float(TermId id);
    Form read_rounded(TermId id, TermId user, TermId conversion);
    bool are_24_bit_factors(TermId condition, Needs& needs);

    // intervals.cpp
    /// If `is_modest`, the launch's numbers and the counts of iterations are taken to be small.
    Bounds interval(const Polynomial& value, bool is_modest = false);
    Bounds atom_interval(AtomId id, bool is_modest);
    Wide modest_iterations(AtomId id);
    Bounds own_interval(AtomId id, bool is_modest);

    // facts.cpp
    std::optional<bool> outcome_of(TermId condition) const;
    void assume_order(TermId comparison, bool outcome);
    void assume_equality(const Term& test, bool outcome);
    std::optional<Needs> establish_equality(const Term& test, bool outcome);
    void combine(AtomId top, const Form& fact);
    Path& given(TermId condition, bool outcome);
    void forget_failures();

    Algebra* algebra_;
    Atoms* atoms_;
    LoopId cut_;
    std::shared_ptr<const std::vector<Range>> ranges_;
    bool is_impossible_ = false;
    int depth_ = 0;  // of cases
    std::map<TermId, bool> outcomes_;
    std::vector<TermId> alternatives_;           // conditions that hold by one operand or the other
    std::map<AtomId, std::vector<Form>> facts_;  // by their top atom
    int fact_count_ = 0;
    Needs multiples_;
    std::map<TermId, Form> forms_;
    std::map<std::pair<AtomId, bool>, Bounds> intervals_;
    std::map<Polynomial, bool> proofs_;
    std::map<std::pair<Polynomial, Sharing>, std::optional<Form>> lower_bounds_;
    std::map<std::pair<TermId, bool>, std::shared_ptr<Path>> cases_;
};

}  // namespace pixvet
