#include "check/proof/tracer.hpp"

#include <algorithm>
#include <iterator>

namespace pixvet {
namespace {

Slice slice_for(const Terms& terms, const std::vector<const Site*>& sites, std::vector<TermId> roots) {
    for (const Site* site : sites)
        std::ranges::copy(controls_of(terms, site->reach, site->loop), std::back_inserter(roots));
    return slice(terms, roots, Loops::ending);
}

Executor::Plan plan_for(const Slice& program, const std::vector<const Site*>& sites,
                        const std::vector<TermId>& pinned, const std::vector<std::vector<TermId>>& defined) {
    Executor::Plan plan;
    for (const Site* site : sites) plan.marks.push_back({site->loop, site->after, site->order});
    for (std::size_t i = 0; i < defined.size(); ++i)
        for (const TermId term : defined[i]) plan.marks[i].defined.push_back(program.find(term));
    for (const TermId term : pinned) plan.pinned.push_back(program.find(term));
    return plan;
}

}  // namespace

Tracer::Tracer(const Prover& prover, std::vector<const Site*> sites, std::vector<TermId> shown,
               const std::vector<TermId>& pinned, const std::vector<std::vector<TermId>>& defined)
    : sites_(std::move(sites)),
      program_(slice_for(prover.terms(), sites_, std::move(shown))),
      invariants_(program_.pick(prover.invariants())),
      executor_(program_.terms, invariants_, plan_for(program_, sites_, pinned, defined)) {}

void Tracer::pin(TermId term, const Range& value) {
    if (const TermId id = program_.find(term); id != no_term) executor_.pin(id, value);
}

void Tracer::run(const Box& box, const std::function<void(const Visit&)>& visit, Budget& budget,
                 std::span<const LoopId> abridged) {
    const auto at_mark = [&](int site, bool certain, std::uint64_t iteration) {
        const Range& reach = value(sites_[site]->reach);
        if (!reach.is_false()) visit({site, certain && reach.is_true(), iteration, certain});
    };
    executor_.trace(box, at_mark, budget, abridged);
}

}  // namespace pixvet
