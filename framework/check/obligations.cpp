#include "check/obligations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "check/model/substitute.hpp"
#include "check/rules/work_groups.hpp"

namespace pixvet {

ProofObligations::ProofObligations(Summary summary, const Substitute& substitute)
    : summary_(std::move(summary)) {
    const Terms original = substitute ? std::exchange(summary_.terms, {}) : Terms{};
    Builder build(summary_.terms, substitute);
    if (substitute) {
        const std::vector<TermId> ids = rebuild(original, build);
        for_each_term(summary_, [&](TermId& id) { id = id == no_term ? no_term : ids[id]; });
    }
    group_.emplace(build);
    ObligationBuilder obligations{summary_, build, hazards_};
    find_image_bounds_hazards(obligations);
    find_memory_hazards(obligations);
    find_sampler_hazards(obligations);
    find_channel_type_hazards(obligations);
    find_pixel_slips(obligations);
    find_forgotten_waits(obligations);
    for (const Unmodelled& part : summary_.unmodelled)
        hazards_.push_back({.site = part.site,
                            .questions = {{part.site.reach}},
                            .claim = fmt::format("{} is safe: the checker does not model it", part.what),
                            .advice = "write the kernel without it"});
    for (int i = 0; i < std::ssize(summary_.signature.parameters); ++i) {
        const Parameter& parameter = summary_.signature.parameters[i];
        if (parameter.kind == Parameter::image && parameter.access == Access::write_only)
            outputs_.emplace_back(summary_, i, build);
    }
}

void ProofObligations::find_hazards(const Prover& prover, const Launch& launch, const Solver& solver,
                                    Findings& findings, const Scope& scope) const {
    std::vector<const Hazard*> hazards;
    std::vector<Question> questions;
    for (const Hazard& hazard : hazards_) {
        if (scope.wanted && !scope.wanted(hazard)) continue;
        hazards.push_back(&hazard);
        questions.insert(questions.end(), hazard.questions.begin(), hazard.questions.end());
    }
    for (Question& question : questions) question.needs_proof = question.needs_proof && scope.needs_proof;
    const std::vector<Answer> answers = prover.answer(questions, solver);

    // Unrolled and inlined code repeats a place: it gets one diagnostic a rule, and a fault hides a doubt.
    std::map<std::tuple<Rule, std::string, int, int>, std::size_t> reported;
    for (const bool faults : {true, false}) {
        auto next = answers.begin();
        for (const Hazard* hazard : hazards) {
            const std::span own(next, hazard->questions.size());
            next += std::ssize(own);
            const auto count = [&](Answer::Kind which) {
                return std::ranges::count(own, which, &Answer::kind);
            };
            const bool is_certain = hazard->describe && count(Answer::certain) == std::ssize(own);
            const bool is_warning = hazard->is_warning();
            if (count(Answer::never) > 0 || is_certain != faults ||
                ((is_warning || !scope.needs_proof) && !is_certain))
                continue;
            const Location& where = hazard->site.where;
            const int column = hazard->rule == Rule::buffer_out_of_bounds ? 0 : where.column;
            const auto [place, is_new] = reported.try_emplace({hazard->rule, where.file, where.line, column},
                                                              findings.diagnostics.size());
            if (is_new)
                findings.diagnostics.push_back(
                    is_certain ? report_fault(*hazard, own[0], terms(), summary_.signature, launch)
                               : report_doubt(*hazard, terms(), summary_.signature, prover, launch));
            if (hazard->guard)
                findings.guards.insert(*hazard->guard);
            else if (!is_warning)
                findings.unguardable.push_back(findings.diagnostics[place->second]);
        }
    }
}

void ProofObligations::find_collective_faults(const Prover& prover, const Launch& launch,
                                              Findings& findings) const {
    if (summary_.unmodelled.empty())  // else a write may be hidden
        for (const Coverage& output : outputs_) output.check(prover, launch, findings.diagnostics);
    if (launch.range) find_write_race(summary_, prover, *launch.range, findings.diagnostics);
    const std::optional<Diagnostic> fault = check_work_groups(summary_, *group_, prover, launch);
    if (!fault || std::ranges::any_of(findings.diagnostics, [&](const Diagnostic& d) {
            return d.rule == fault->rule && d.rule == Rule::async_copy_not_waited;
        }))
        return;
    findings.diagnostics.push_back(*fault);
    findings.unguardable.push_back(*fault);
}

}  // namespace pixvet
