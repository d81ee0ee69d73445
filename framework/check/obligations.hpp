#pragma once

#include <set>

#include "check/groups/group_terms.hpp"
#include "check/races/shared_accesses.hpp"
#include "check/rules/coverage.hpp"
#include "check/rules/hazard.hpp"

namespace pixvet {

struct Findings {
    std::vector<Diagnostic> diagnostics;
    std::set<RuntimeGuard> guards;  ///< that catch the faults and doubts which a guard can
    std::vector<Diagnostic> unguardable;
    bool rests_on_undefined = false;  ///< a doubt that text with no undefined behaviour would not have
};

/// The rules that need proofs, stated once for a kernel and then held against launches.
class ProofObligations {
public:
    struct Scope {
        std::function<bool(const Hazard&)> wanted;   ///< all if it is empty
        bool needs_proof = true;                     ///< else only what is certain is reported
        std::function<bool(const Hazard&)> excused;  ///< may settle what is left in doubt
    };

    explicit ProofObligations(Summary summary, const Substitute& substitute = {});
    ProofObligations(const ProofObligations&) = delete;
    ProofObligations& operator=(const ProofObligations&) = delete;

    const Summary& summary() const { return summary_; }
    const Terms& terms() const { return summary_.terms; }
    const std::vector<Hazard>& hazards() const { return hazards_; }
    const GroupTerms& group() const { return *group_; }
    RaceScene scene(const Prover& prover, const Launch& launch) const {
        return {summary_, shared_accesses_, *group_, prover, launch};
    }

    /// `prover` is for these terms and this launch.
    void find_hazards(const Prover& prover, const Launch& launch, const Solver& solver, Findings& findings,
                      const Scope& scope) const;

    /// The proofs that rest on what C leaves undefined. `findings` has those of find_hazards(). Only the
    /// operations that are `wanted` count, or all if that is empty.
    void find_undefined_behaviour(const Prover& prover, const Launch& launch, const Solver& solver,
                                  Findings& findings,
                                  const std::function<bool(const PartialOperation&)>& wanted = {}) const;

    /// The rules about whole outputs, whole work-groups and whole loops. See check_work_groups() for the
    /// last.
    void find_collective_faults(const Prover& prover, const Launch& launch, Findings& findings,
                                const std::function<bool()>& has_no_local_race = {}) const;

    /// One of those: elements of arrays and local memory that are used, and were never set.
    void find_unset_uses(const Prover& prover, const Launch& launch, Findings& findings) const;

    /// In global memory and images. None of these doubts keeps a launch from running. `is_apart` may settle a
    /// pair.
    void find_races(const Prover& prover, const Launch& launch, const Solver& solver, Findings& findings,
                    bool needs_proof = true,
                    const std::function<bool(const AccessPair&)>& is_apart = {}) const;

private:
    Summary summary_;  // with the rules' terms added
    std::vector<Hazard> hazards_;
    std::vector<Coverage> outputs_;
    std::optional<GroupTerms> group_;
    std::vector<MemoryAccess> shared_accesses_;
};

}  // namespace pixvet
