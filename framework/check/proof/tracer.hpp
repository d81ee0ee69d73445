#pragma once

#include "check/proof/prover.hpp"
#include "check/summary.hpp"

namespace pixvet {

/// Runs work-items, and tells of the sites that they get to, in the order in which they do.
class Tracer {
public:
    struct Visit {
        int site = 0;                 ///< its index among those given
        bool is_certain = false;      ///< every work-item of the box is here
        std::uint64_t iteration = 0;  ///< stands for the iterations of the loops around it
        bool is_in_certain_iteration = false;
    };

    /// `shown` are the terms, besides the sites' own, that value() is to give. The `pinned` ones keep the
    /// value that pin() gives them. `defined` has, by site, the free terms that get theirs during its visits.
    Tracer(const Prover& prover, std::vector<const Site*> sites, std::vector<TermId> shown,
           const std::vector<TermId>& pinned = {}, const std::vector<std::vector<TermId>>& defined = {});
    Tracer(const Tracer&) = delete;
    Tracer& operator=(const Tracer&) = delete;

    const Slice& program() const { return program_; }
    const std::vector<Range>& invariants() const { return invariants_; }

    void pin(TermId term, const Range& value);
    /// For `abridged`, see Executor::trace().
    void run(const Box& box, const std::function<void(const Visit&)>& visit, Budget& budget,
             std::span<const LoopId> abridged = {});

    /// During a visit.
    const Range& value(TermId term) const { return executor_.values()[program_.find(term)]; }

private:
    std::vector<const Site*> sites_;
    Slice program_;
    std::vector<Range> invariants_;
    Executor executor_;
};

}  // namespace pixvet
