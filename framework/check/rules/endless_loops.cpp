#include "check/rules/endless_loops.hpp"

#include <set>

#include "check/proof/narrow.hpp"
#include "check/proof/search.hpp"
#include "check/rules/hazard.hpp"

namespace pixvet {
namespace {

/// Whether every iteration of the work-item is followed by another.
bool always_goes_on(const Prover& prover, const Loop& loop, const Extent& item) {
    const Slice part = slice(prover.terms(), std::array{loop.entered, loop.again}, Loops::ending);
    std::vector<Range> ranges = prover.invariants_within(part, box_of(item));
    Range& again = ranges[part.find(loop.again)];
    if (again.is_true()) return true;
    again = Range::boolean(true, false);
    Budget unlimited(0);
    return !assume(part.terms, part.find(loop.entered), ranges, unlimited);
}

}  // namespace

void find_endless_loops(const Summary& summary, const Prover& prover, const Launch& launch,
                        std::vector<Diagnostic>& found) {
    std::set<std::pair<std::string, int>> lines;
    for (const Site& site : summary.loops) {
        const Loop& loop = summary.terms.loops[site.loop];
        if (prover.range(loop.again).is_false() || prover.range(loop.entered).is_false()) continue;
        Budget budget(200'000);
        Search search(prover.terms(), prover.invariants(), {loop.entered});
        const std::optional<Box> entering = search.narrowed(prover.all_items(), budget);
        for (const int corner : {0, 7}) {
            if (!entering || !always_goes_on(prover, loop, corner_of(*entering, corner))) continue;
            const Answer answer = search.run(box_of(corner_of(*entering, corner)), budget);
            if (answer.kind != Answer::certain || !lines.emplace(site.where.file, site.where.line).second)
                continue;
            const Hazard hazard{.rule = Rule::endless_loop,
                                .site = site,
                                .questions = {{loop.again}},
                                .describe = [](const Evidence&) {
                                    return Finding{
                                        "this loop never ends",
                                        "check its test against the step and the type of its counter"};
                                }};
            found.push_back(report_fault(hazard, answer, prover.terms(), summary.signature, launch));
        }
    }
}

}  // namespace pixvet
