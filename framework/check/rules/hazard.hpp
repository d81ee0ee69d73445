#pragma once

#include <functional>
#include <string>
#include <vector>

#include "check/model/builder.hpp"
#include "check/proof/prover.hpp"
#include "check/summary.hpp"

namespace pixvet {

/// The launch and the values with which a hazard came true.
struct Evidence {
    const Launch& launch;
    const std::vector<Range>& values;  ///< of the first question's shown terms
};

struct Finding {
    std::string message;
    std::string help;
    std::vector<double> coord;  ///< see Witness
};

/// A way in which a launch could break a rule. It does if the answer to every question is `certain`, and is
/// proven not to if one is `never`. Anything else is a doubt, if it needs a proof.
struct Hazard {
    Rule rule = Rule::unproven_access;
    Site site;
    std::vector<Question> questions;
    std::function<Finding(const Evidence&)> describe;  ///< empty if it can only be unproven
    std::string claim;                                 ///< completes "cannot prove that ..."
    std::string advice;                                ///< how to make it provable
    std::optional<RuntimeGuard> guard;                 ///< that would catch it while the kernel runs
    /// Of a warning: the fault apart from getting there. If that always holds, no witness is needed.
    TermId slip = no_term;
    std::optional<int> origin;  ///< of the hazards that have the same, only the first is reported

    /// Else it is reported only if it is certain.
    bool needs_proof() const { return questions[0].needs_proof; }
    bool is_warning() const {
        return severity_of(rule) == Severity::warning && rule != Rule::unproven_access;
    }
};

/// Where the rules put a kernel's hazards. These are stated once, for all launches; `summary` outlives them.
struct ObligationBuilder {
    const Summary& summary;
    Builder& build;
    std::vector<Hazard>& hazards;

    const std::string& name(int parameter) const { return summary.signature.parameters[parameter].name; }
    /// Adds the hazard of a warning that is due where `slip` holds.
    void warn(Rule rule, const Site& site, TermId slip, const Finding& finding,
              std::optional<int> origin = {}) const;
};

void find_image_bounds_hazards(ObligationBuilder& obligations);
void find_memory_hazards(ObligationBuilder& obligations);
void find_sampler_hazards(ObligationBuilder& obligations);
void find_channel_type_hazards(ObligationBuilder& obligations);
void find_pixel_slips(ObligationBuilder& obligations);
void find_unset_hazards(ObligationBuilder& obligations);
void find_zero_divisors(ObligationBuilder& obligations);
void find_forgotten_waits(ObligationBuilder& obligations);
void find_unmodelled_hazards(ObligationBuilder& obligations);
void find_contract_hazards(ObligationBuilder& obligations);

/// A shown value as a message gives it: the number, or its bounds where data or rounding leave it open.
std::string show(const Range& value, Type type);

/// The diagnostic for a hazard whose first question has the answer `certain`.
Diagnostic report_fault(const Hazard& hazard, const Answer& answer, const Terms& terms,
                        const Signature& signature, const Launch& launch);

/// The same with what the launch's prover can add: that a guard is off by one, or the values in a contract.
Diagnostic explain_fault(const Hazard& hazard, const Answer& answer, const Prover& prover,
                         const Signature& signature, const Launch& launch);

/// The diagnostic for a warning whose slip always holds, at a site that may be reached.
Diagnostic report_slip(const Hazard& hazard, const Launch& launch);

/// The diagnostic for a hazard that was neither proven nor refuted, with the likely reason.
Diagnostic report_doubt(const Hazard& hazard, const Terms& terms, const Signature& signature,
                        const Prover& prover, const Launch& launch);

}  // namespace pixvet
