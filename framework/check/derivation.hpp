#pragma once

#include "check/assumptions.hpp"
#include "check/obligations.hpp"
#include "check/symbolic/requirements.hpp"

namespace pixvet {

/// The limits of the inputs, narrowed to what the kernel's contracts allow.
AssumedSizes within_contracts(const Summary& summary, const Launch& launch, AssumedSizes limits);

/// Settles doubts by algebra, and collects what that requires of a launch.
class Derivation {
public:
    /// The arguments must outlive this. `original` is the kernel without the assumptions, and `prover` is for
    /// the obligations, which have them.
    Derivation(const Summary& original, const ProofObligations& obligations, const Prover& prover,
               const Launch& launch, const Assumptions& assumptions, bool ties_sizes);

    /// Whether the hazard needs no other proof: it needs nothing, or else a size of its buffer.
    bool settles_at_once(const Hazard& hazard);
    // Whether requirements were found that rule these out.
    bool settles(const Hazard& hazard);
    bool settles(const AccessPair& pair);
    bool settles_local_races();
    /// Unless it `may_add` requirements, it uses those that there are.
    bool settles(const PartialOperation& operation, bool may_add);

    const Requirements& requirements() const { return requirements_; }
    /// The errors of launches that the contracts allow.
    const std::vector<Diagnostic>& faults() const { return faults_; }
    bool has_contradiction() const { return has_contradiction_; }
    bool assumes_no_overflow() const { return algebra_.assumes_no_overflow(); }

    /// Whether the launch is sure to meet the contracts. If not `is_sure`, whether it may.
    bool allows(const Launch& launch, bool is_sure) const;

private:
    const std::optional<Needs>& needs_of(const Hazard& hazard);
    Needs assumed_needs();
    bool suits_images(const Need& need);
    bool shows_fault(const Hazard& hazard, Needs needs);

    const Summary& original_;
    const ProofObligations& obligations_;
    const Prover& prover_;
    const Launch& launch_;
    const Assumptions& assumptions_;
    bool ties_sizes_;
    Algebra algebra_;
    Requirements requirements_;
    bool has_contradiction_;
    std::map<TermId, std::optional<Needs>> needs_;  // by goal
    std::map<std::array<TermId, 7>, bool> pairs_;
    std::vector<Diagnostic> faults_;
};

}  // namespace pixvet
