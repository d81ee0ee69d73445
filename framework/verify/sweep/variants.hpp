#pragma once

#include "graph/chain.hpp"

namespace pixvet {

enum class Extremes { with, without };

/// The values that a sweep tries, none twice: those of `use`, each example, and then the first example with
/// each choice and with the limits of each number. What the text of `use` gives stays fixed. A kernel file
/// declares no limits, so it has only the values that it was given.
std::vector<FilterUse> variants_of(const FilterUse& use, Extremes extremes = Extremes::with);

}  // namespace pixvet
