#pragma once

#include <vector>

#include "check/model/builder.hpp"
#include "check/proof/prover.hpp"
#include "check/rules/hazard.hpp"
#include "check/summary.hpp"

namespace pixvet {

/// output-not-covered and output-never-written, for one output. It tries the pixels at and next to the edges
/// and in the middle, and counts work-items; silence is no proof that every pixel is written.
class Coverage {
public:
    /// `summary` must outlive this.
    Coverage(const Summary& summary, int port, Builder& build);

    void check(const Prover& prover, const Launch& launch, std::vector<Diagnostic>& found) const;

private:
    struct Probe {
        TermId x = no_term;
        TermId y = no_term;
        std::vector<TermId> hits;  ///< for each write: it lands here
    };

    const Parameter* port_;
    std::vector<const ImageAccess*> writes_;
    std::vector<Probe> probes_;
};

/// output-not-covered for buffers: the range is smaller than what a write's guard admits and its buffer
/// holds.
void check_buffer_coverage(const Summary& summary, const std::vector<Hazard>& hazards, const Prover& prover,
                           const Launch& launch, std::vector<Diagnostic>& found);

}  // namespace pixvet
