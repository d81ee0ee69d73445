#pragma once

#include <set>

#include "check/rules/hazard.hpp"

namespace pixvet {

/// Finds where a proof rests on behaviour that C leaves undefined. The prover gives such a result one value
/// for all its uses, while a driver's compiler may drop any test of it.
struct UndefinedBehaviour {
    const Summary& summary;
    const std::vector<Hazard>& hazards;
    const std::set<RuntimeGuard>& unproven;  ///< the accesses that are in doubt anyway
    const Prover& prover;
    const Launch& launch;
    const Solver& solver;

    /// signed-overflow and division-by-zero, for the operations that are `wanted`, or all if that is empty.
    std::vector<Diagnostic> doubt_operations(
        const std::function<bool(const PartialOperation&)>& wanted) const;

    /// uninitialized-value, where a compiler could exploit it.
    std::vector<Diagnostic> doubt_unset_variables() const;
};

/// The help for uninitialized-value, and the note for a use that a compiler could exploit.
inline constexpr const char* unset_help =
    "give the variable, and each of its lanes, a value where it is declared";
inline constexpr const char* exploit_note =
    "a compiler may take it that this never happens, and drop the tests that other accesses rely on";

}  // namespace pixvet
