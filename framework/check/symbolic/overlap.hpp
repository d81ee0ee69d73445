#pragma once

#include "check/races/shared_accesses.hpp"
#include "check/symbolic/algebra.hpp"

namespace pixvet {

/// What keeps two work-items from meeting at a pair of accesses to global memory.
std::optional<Needs> keep_apart(Algebra& algebra, const RaceScene& scene, const AccessPair& pair);

/// The same for all accesses to local memory, in a kernel whose groups get to each barrier alike.
std::optional<Needs> keep_apart_in_groups(Algebra& algebra, const RaceScene& scene);

}  // namespace pixvet
