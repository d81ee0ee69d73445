#pragma once

#include "check/races/shared_accesses.hpp"

namespace pixvet {

/// The formula in which one work-item makes the earlier access and another the later one, at the same place
/// and with different values. Nothing if that is plainly impossible.
std::optional<Formula> race_formula(const RaceScene& scene, const AccessPair& pair);

}  // namespace pixvet
