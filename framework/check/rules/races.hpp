#pragma once

#include "check/races/shared_accesses.hpp"

namespace pixvet {

/// global-race, same-value-race in global memory, and write-race. A race is reported if it is seen, or hangs
/// on data. If it `needs_proof`, any other that is not ruled out in a buffer is a doubt.
std::vector<Diagnostic> check_races(const RaceScene& scene, const Solver& solver, bool needs_proof,
                                    const std::function<bool(const AccessPair&)>& is_apart);

/// Such as "writes".
std::string_view deed_of(const MemoryAccess& access);

inline constexpr const char* same_value_note =
    "all of them store the same value, which works on today's devices although the specification forbids it";

}  // namespace pixvet
