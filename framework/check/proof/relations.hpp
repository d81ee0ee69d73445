#pragma once

#include <map>

#include "check/model/builder.hpp"
#include "check/proof/prover.hpp"

// Facts that tie several terms together, which their intervals cannot.

namespace pixvet {

/// The greatest or least of some floats equals one of them, unless it is NaN. Conversions to a hue rely on
/// that. Gives the fact for each such term that is compared.
std::map<TermId, TermId> facts_of_extremes(Builder& build);

/// That a loop's integer keeps its first value for as long as one of its booleans is true, as a `found` flag
/// does while a result is unset. Gives all such facts that hold by induction, about the variables of one
/// iteration.
TermId facts_of_flags(Builder& build, const Prover& prover);

}  // namespace pixvet
