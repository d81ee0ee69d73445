#include "verify/sweep/finding.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "support/any_of.hpp"
#include "verify/sweep/diagnose.hpp"

namespace pixvet {
namespace {

/// Of those with the most ordinary values: in colour, with detail, and small.
const SweepFailure& clearest(const std::vector<const SweepFailure*>& failures) {
    return *std::ranges::min(failures, {}, [&](const SweepFailure* failure) {
        const SweepPoint& point = failure->point;
        return std::tuple(
            point.use.text != failures[0]->point.use.text, !has_colour(point.info.layout),
            !point.pictures.empty() && !is_any_of(point.pictures[0], Picture::random, Picture::slopes),
            point.info.size.width * point.info.size.height);
    });
}

std::optional<Pattern> pattern_of(Examiner& examiner, const FailedTrial& failed) {
    switch (failed.failure.fault) {
        case Fault::unwritten: return Pattern::unwritten;
        case Fault::nan: return Pattern::nan;
        case Fault::group_size: return Pattern::group_size;
        case Fault::differs:
            return failed.failure.actual->info().array
                       ? std::nullopt
                       : diagnose(examiner, failed.trial, failed.failure.port);
        default: return std::nullopt;
    }
}

}  // namespace

std::vector<SweepFinding> investigate(Runner& runner, const SweepResult& result) {
    std::map<Fault, std::vector<const SweepFailure*>> by_fault;
    for (const SweepFailure& failure : result.failures) by_fault[failure.fault].push_back(&failure);
    // A kernel that counts on one work-group size can be equally wrong with both of those that are tried.
    if (by_fault.contains(Fault::group_size) && by_fault.contains(Fault::differs)) {
        std::ranges::copy(by_fault[Fault::differs], std::back_inserter(by_fault[Fault::group_size]));
        by_fault.erase(Fault::differs);
    }

    Examiner examiner(runner);
    std::vector<SweepFinding> findings;
    for (auto& [fault, failures] : by_fault) {
        const std::int64_t runs = std::ssize(failures);
        std::erase_if(failures, [kind = fault](const SweepFailure* one) { return one->fault != kind; });
        const SweepFailure& chosen = clearest(failures);
        Trial trial = chosen.point.trial();
        std::optional<Failure> again = examiner.find(trial, fault);
        if (!again) {
            const std::string message =
                fault == Fault::unsteady
                    ? chosen.message
                    : chosen.message + "; a second run did not show this: look for a race";
            findings.push_back({{std::move(trial), {Fault::unsteady, message}}, std::nullopt, runs});
            continue;
        }
        FailedTrial failed{std::move(trial), std::move(*again)};
        const std::optional<Pattern> pattern = pattern_of(examiner, failed);
        findings.push_back({shrink(examiner, std::move(failed)), pattern, runs});
    }
    return findings;
}

}  // namespace pixvet
