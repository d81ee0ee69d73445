#pragma once

#include <vector>

namespace pixvet {

/// A level of each factor.
using Combination = std::vector<int>;

/// Few combinations, among which every level of each factor meets every level of each other one. `levels`
/// counts those of two or more factors. The result is the same for a seed on every machine.
std::vector<Combination> cover_pairs(const std::vector<int>& levels, unsigned seed);

/// Steps through the whole product from all zeros, the last factor fastest. Returns false after the last.
bool next_combination(Combination& combination, const std::vector<int>& levels);

}  // namespace pixvet
