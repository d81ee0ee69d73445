#pragma once

#include <functional>
#include <vector>

#include "check/launch.hpp"
#include "check/proof/executor.hpp"
#include "check/proof/formula.hpp"

namespace pixvet {

/// Is `goal` true for some work-item, in some iteration?
struct Question {
    TermId goal = no_term;
    std::vector<TermId> shown;  ///< whose values the answer is to give
    bool needs_proof = true;    ///< else only `certain` matters, and it is not worth much work
};

struct Answer {
    enum Kind { undecided, never, certain };
    Kind kind = undecided;
    Extent item{};              ///< if certain: the work-item, less the offset
    std::vector<Range> values;  ///< if certain: of the shown terms
};

/// Decides formulas that ranges could not. One reply each.
using Solver = std::function<std::vector<Solution>(const std::vector<Formula>&)>;

/// What is taken to hold of the inputs that a launch does not give.
struct AssumedSizes {
    std::int64_t side = 0;  ///< the most that one is
    std::int64_t range = 0;
    std::map<std::int64_t, Range> inputs;  ///< by Input::packed()
};

/// Answers questions about one launch. `never` is a proof; `certain` comes from running that work-item.
class Prover {
public:
    /// The arguments must outlive this.
    Prover(const Terms& terms, const Signature& signature, const Launch& launch,
           std::optional<AssumedSizes> assumed = {});

    /// For the same launch, and other terms of the same kernel. They must outlive the result.
    /// That is quick if they only add to these.
    Prover for_terms(const Terms& terms) const;

    bool assumes_sizes() const { return assumed_.has_value(); }
    const Terms& terms() const { return terms_; }
    const std::vector<Range>& invariants() const { return invariants_; }

    const Box& all_items() const { return items_; }

    /// Holds for every work-item in every iteration.
    const Range& range(TermId term) const { return invariants_[term]; }

    /// The same for the work-items of `box`, and the terms of a slice that has its loops.
    std::vector<Range> invariants_within(const Slice& part, const Box& box) const;

    /// A quick attempt to prove that `goal` is false throughout `box`.
    bool refutes(TermId goal, const Box& box) const;

    /// Uses `solver` at most once, and only if something is left over.
    std::vector<Answer> answer(const std::vector<Question>& questions, const Solver& solver) const;

private:
    Prover(const Terms& terms, const Prover& first);
    Range range_of(Input input, Type type) const;
    void set_leaves(TermId first);

    const Terms& terms_;
    const Signature& signature_;
    const Launch& launch_;
    std::optional<AssumedSizes> assumed_;
    Box items_;
    std::vector<Range> invariants_;
};

}  // namespace pixvet
