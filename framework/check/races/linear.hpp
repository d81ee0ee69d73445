#pragma once

#include <map>
#include <optional>

#include "check/model/terms.hpp"

namespace pixvet {

/// A sum of multiples of terms, over the integers without wrapping.
struct Linear {
    Wide constant = 0;
    std::map<TermId, Wide> factors;

    void add(const Linear& other, Wide times);
};

/// The signed value of an integer term, wherever all terms are within `ranges`. A part that is not linear, or
/// may wrap, stays whole.
Linear linear_form(const Terms& terms, std::span<const Range> ranges, TermId term);

/// Its greatest value while all terms are within `ranges`.
Wide greatest(const Linear& sum, std::span<const Range> ranges);

/// One of the unknowns of a bounded sum.
struct Summand {
    Wide factor = 0;
    Bounds value;
};

/// Shrinks each unknown to what lets the sum be within `total`. False if no values do.
bool narrow_sum(std::span<Summand> summands, Bounds total);

}  // namespace pixvet
