#pragma once

#include <set>

#include "check/groups/group_terms.hpp"
#include "check/rules/coverage.hpp"
#include "check/rules/hazard.hpp"

namespace pixvet {

struct Findings {
    std::vector<Diagnostic> diagnostics;
    std::set<RuntimeGuard> guards;  ///< that catch the faults and doubts which a guard can
    std::vector<Diagnostic> unguardable;
};

/// The rules that need proofs, stated once for a kernel and then held against launches.
class ProofObligations {
public:
    struct Scope {
        std::function<bool(const Hazard&)> wanted;  ///< all if it is empty
        bool needs_proof = true;                    ///< else only what is certain is reported
    };

    explicit ProofObligations(Summary summary, const Substitute& substitute = {});
    ProofObligations(const ProofObligations&) = delete;
    ProofObligations& operator=(const ProofObligations&) = delete;

    const Summary& summary() const { return summary_; }
    const Terms& terms() const { return summary_.terms; }
    const std::vector<Hazard>& hazards() const { return hazards_; }

    /// `prover` is for these terms and this launch.
    void find_hazards(const Prover& prover, const Launch& launch, const Solver& solver, Findings& findings,
                      const Scope& scope) const;

    /// The rules about whole outputs and whole work-groups.
    void find_collective_faults(const Prover& prover, const Launch& launch, Findings& findings) const;

private:
    Summary summary_;  // with the rules' terms added
    std::vector<Hazard> hazards_;
    std::vector<Coverage> outputs_;
    std::optional<GroupTerms> group_;
};

}  // namespace pixvet
