#pragma once

#include <span>
#include <vector>

#include "check/model/evaluate.hpp"
#include "check/model/term.hpp"

namespace pixvet {

struct LoopVariable {
    TermId term = no_term;
    TermId first = no_term;  ///< in the first iteration
    TermId next = no_term;   ///< in the following iteration, from this one's values

    bool operator==(const LoopVariable&) const = default;
};

/// Loops are numbered in the order in which they begin, so each comes after its parent.
struct Loop {
    LoopId parent = no_loop;
    TermId entered = no_term;  ///< the work-item gets to the loop
    TermId again = no_term;    ///< having begun this iteration, it begins another
    std::vector<LoopVariable> variables;

    bool operator==(const Loop&) const = default;
};

/// What one work-item computes, as a graph of scalar terms without branches: a value that depends on a branch
/// is a `select`, and an access comes with the condition under which it is reached.
struct Terms {
    std::vector<Term> list;
    std::vector<Loop> loops{1};
    Tables tables;

    const Term& operator[](TermId id) const { return list[id]; }
    int size() const { return static_cast<int>(list.size()); }

    /// Whether `inner` is `outer` or lies within it.
    bool within(LoopId inner, LoopId outer) const;

    /// The variable of its loop that term `id` stands for; null if it is none.
    const LoopVariable* variable_of(TermId id) const;

    /// The range of term `id`, from those of its operands.
    Range evaluate(TermId id, std::span<const Range> ranges) const;
};

/// The terms that some roots depend on, renumbered. A loop keeps its number.
struct Slice {
    Terms terms;
    std::vector<TermId> origin;  ///< each term's id in the whole

    /// The id here of a term of the whole, or no_term.
    TermId find(TermId whole) const;

    /// The entries of `whole` that belong to these terms.
    std::vector<Range> pick(std::span<const Range> whole) const;
};

enum class Loops {
    cut,     ///< their variables are leaves
    whole,   ///< with the terms that give their variables values
    ending,  ///< whole, and taken to end: every Op::holds becomes true
};

/// The conditions that are all true just if this one is, with every loop taken to end.
std::vector<TermId> conjuncts(const Terms& terms, TermId condition);

Slice slice(const Terms& terms, std::span<const TermId> roots, Loops loops);

}  // namespace pixvet
