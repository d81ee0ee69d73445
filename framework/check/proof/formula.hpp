#pragma once

#include <optional>
#include <vector>

#include "check/model/terms.hpp"
#include "check/signature.hpp"

namespace pixvet {

/// A formula about two work-items adds this to the axes of the second.
constexpr int second_item = 3;

/// A question for the solver: can `goal` be true while each term is in its range? Loop variables, data and
/// all that comes from floats are free within their ranges.
struct Formula {
    std::vector<Term> terms;
    std::vector<Range> ranges;
    TermId goal = no_term;
};

/// The solver's reply. With neither member set, it gave up.
struct Solution {
    bool impossible = false;
    std::optional<Extent> item;  ///< a work-item for which the goal may be true
    Extent other{};              ///< the second one, if the formula has two
};

/// `goal`, with what is known of the loop variables in it. `invariants` hold for every work-item.
/// Nothing if that already shows the goal to be impossible.
std::optional<Formula> make_formula(Terms terms, std::vector<Range> invariants, TermId goal);

}  // namespace pixvet
