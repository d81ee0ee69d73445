#include "check/obligations.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "check/model/substitute.hpp"
#include "check/rules/endless_loops.hpp"
#include "check/rules/races.hpp"
#include "check/rules/restrict.hpp"
#include "check/rules/undefined.hpp"
#include "check/rules/unset_memory.hpp"
#include "check/rules/work_groups.hpp"

namespace pixvet {
namespace {

bool has_rule(const Findings& findings, Rule rule) {
    return std::ranges::count(findings.diagnostics, rule, &Diagnostic::rule) > 0;
}

auto same_line(Findings& findings, const Diagnostic& found) {
    return std::ranges::find_if(findings.diagnostics, [&](const Diagnostic& d) {
        return d.rule == found.rule && d.where.line == found.where.line && d.where.file == found.where.file;
    });
}

/// A line that has a finding of that rule keeps it.
void add_doubt(const Diagnostic& doubt, Findings& findings) {
    findings.rests_on_undefined = true;
    if (const auto known = same_line(findings, doubt); known != findings.diagnostics.end())
        known->is_doubt = true;
    else
        findings.diagnostics.push_back(doubt);
}

}  // namespace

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
    find_unset_hazards(obligations);
    find_zero_divisors(obligations);
    find_forgotten_waits(obligations);
    shared_accesses_ = shared_accesses(summary_, build);
    find_unmodelled_hazards(obligations);
    find_contract_hazards(obligations);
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
    std::set<int> origins;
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
            const bool is_sure_if_reached = hazard->slip != no_term && prover.range(hazard->slip).is_true();
            if (count(Answer::never) > 0 || is_certain != faults ||
                ((!hazard->needs_proof() || !scope.needs_proof) && !is_certain && !is_sure_if_reached))
                continue;
            if (!is_certain && !is_warning && scope.excused && scope.excused(*hazard)) continue;
            if (hazard->origin && !origins.insert(*hazard->origin).second) continue;
            const Location& where = hazard->site.where;
            const int column = is_any_of(hazard->rule, Rule::buffer_out_of_bounds, Rule::uninitialized_value)
                                   ? 0
                                   : where.column;
            const auto [place, is_new] = reported.try_emplace({hazard->rule, where.file, where.line, column},
                                                              findings.diagnostics.size());
            if (is_new)
                findings.diagnostics.push_back(
                    is_certain ? explain_fault(*hazard, own[0], prover, summary_.signature, launch)
                    : is_sure_if_reached
                        ? report_slip(*hazard, launch)
                        : report_doubt(*hazard, terms(), summary_.signature, prover, launch));
            if (hazard->rule == Rule::division_by_zero && launch.is_written_back)
                findings.diagnostics[place->second].level = Severity::warning;
            else if (hazard->guard)
                findings.guards.insert(*hazard->guard);
            else if (!is_warning)
                findings.unguardable.push_back(findings.diagnostics[place->second]);
        }
    }
}

void ProofObligations::find_undefined_behaviour(
    const Prover& prover, const Launch& launch, const Solver& solver, Findings& findings,
    const std::function<bool(const PartialOperation&)>& wanted) const {
    if (launch.is_written_back) return;
    const UndefinedBehaviour rules{summary_, hazards_, findings.guards, prover, launch, solver};
    for (const auto& doubts : {rules.doubt_operations(wanted), rules.doubt_unset_variables()})
        for (const Diagnostic& doubt : doubts) add_doubt(doubt, findings);
}

void ProofObligations::find_collective_faults(const Prover& prover, const Launch& launch, Findings& findings,
                                              const std::function<bool()>& has_no_local_race) const {
    find_endless_loops(summary_, prover, launch, findings.diagnostics);
    for (const Diagnostic& fault : check_work_groups(summary_, *group_, prover, launch, has_no_local_race)) {
        if (fault.rule == Rule::async_copy_not_waited && has_rule(findings, fault.rule)) continue;
        findings.diagnostics.push_back(fault);
        if (fault.rule != Rule::same_value_race) findings.unguardable.push_back(fault);
    }
    for (const auto& faults :
         {check_sub_groups(summary_, *group_, prover), check_restrict(summary_, prover, launch)}) {
        std::ranges::copy(faults, std::back_inserter(findings.diagnostics));
        std::ranges::copy(faults, std::back_inserter(findings.unguardable));
    }
    if (!summary_.unmodelled.empty()) return;  // a write may be hidden
    for (const Coverage& output : outputs_) output.check(prover, launch, findings.diagnostics);
    check_buffer_coverage(summary_, hazards_, prover, launch, findings.diagnostics);
    // A read that races with its write would seem to be unset.
    if (!has_rule(findings, Rule::local_race)) find_unset_uses(prover, launch, findings);
}

void ProofObligations::find_unset_uses(const Prover& prover, const Launch& launch, Findings& findings) const {
    for (const Diagnostic& use : find_unset_memory(summary_, *group_, prover, launch))
        if (use.is_doubt)
            add_doubt(use, findings);
        else if (same_line(findings, use) == findings.diagnostics.end())
            findings.diagnostics.push_back(use);
}

void ProofObligations::find_races(const Prover& prover, const Launch& launch, const Solver& solver,
                                  Findings& findings, bool needs_proof,
                                  const std::function<bool(const AccessPair&)>& is_apart) const {
    std::ranges::move(check_races(scene(prover, launch), solver, needs_proof, is_apart),
                      std::back_inserter(findings.diagnostics));
}

}  // namespace pixvet
