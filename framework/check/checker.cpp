#include "check/checker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <tuple>

#include "check/all_sizes.hpp"
#include "check/obligations.hpp"
#include "check/proof/termination.hpp"
#include "check/rules/launch_rules.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

void require_small_ids(const NDRange& range) {
    for (int axis = 0; axis < 3; ++axis) {
        const std::int64_t group = range.local ? (*range.local)[axis] : 1;
        if (range.offset[axis] < 0 ||
            std::max<Wide>(Wide{range.global[axis]} + range.offset[axis], group) > NDRange::most_items)
            throw InputError(
                fmt::format("the range is too large on axis {}: the limit is {} work-items, with the offset",
                            axis, NDRange::most_items));
    }
}

/// Keeps the first of the doubts that have one cause.
void merge_by_cause(std::vector<Diagnostic>& diagnostics) {
    constexpr std::size_t most_lines = 8;
    std::vector<Diagnostic> merged;
    std::map<std::pair<std::string, Severity>, std::size_t> firsts;
    std::map<std::size_t, std::set<int>> lines;
    for (Diagnostic& one : diagnostics) {
        const auto [first, is_new] = firsts.try_emplace({one.cause, one.severity()}, merged.size());
        if (is_new || one.cause.empty() || merged[first->second].where.file != one.where.file)
            merged.push_back(std::move(one));
        else if (merged[first->second].where.line != one.where.line)
            lines[first->second].insert(one.where.line);
    }
    for (const auto& [first, others] : lines) {
        std::vector<std::string> words;
        for (const int line : others)
            if (words.size() < most_lines) words.push_back(std::to_string(line));
        if (others.size() > most_lines) words.push_back(fmt::format("{} more", others.size() - most_lines));
        merged[first].notes.push_back(fmt::format("the same cause leaves line{} {} in doubt",
                                                  others.size() > 1 ? "s" : "", join_words(words, "and")));
    }
    diagnostics = std::move(merged);
}

/// Applies the source's suppressions, and puts the worst first. An error may be suppressed only if a guard
/// can catch it, or if it spoils no more than the results.
Report finish(Report report, const Program& program) {
    for (Diagnostic& diagnostic : report.diagnostics) {
        if (!is_suppressed(diagnostic, program)) continue;
        if (diagnostic.severity() == Severity::warning || is_guardable(diagnostic.rule) ||
            diagnostic.rule == Rule::global_race) {
            diagnostic.is_doubt = diagnostic.is_doubt || diagnostic.severity() == Severity::error;
            diagnostic.level = Severity::note;
        } else {
            diagnostic.notes.emplace_back("the comment cannot suppress this, since no guard can catch it");
        }
    }

    if (program.may_be_other_text)
        for (Diagnostic& diagnostic : report.diagnostics)
            if (diagnostic.severity() == Severity::error) diagnostic.level = Severity::warning;

    std::ranges::stable_sort(report.diagnostics, {}, [](const Diagnostic& d) {
        return std::tuple(d.severity() != Severity::error, d.severity() != Severity::warning, d.where.line);
    });
    merge_by_cause(report.diagnostics);
    return report;
}

struct Judgement {
    Launch launch;
    Report report;
    Findings findings;
    double iterations = HUGE_VAL;
    std::optional<Prover> prover;  // refers to the launch
};

}  // namespace

struct Checker::State {
    explicit State(const Summary& summary) : obligations(summary) {}

    const Judgement& judge(const Checker& checker, const Launch& launch) {
        constexpr std::size_t most_remembered = 16;
        for (const std::unique_ptr<Judgement>& known : recent)
            if (known->launch == launch) return *known;
        const Summary& summary = checker.summary_;
        auto judgement = std::make_unique<Judgement>(launch, Report{summary.signature.name, summary.faults});
        if (checker.program_->compiles) examine(checker, *judgement);
        judgement->report = finish(std::move(judgement->report), *checker.program_);
        if (recent.size() == most_remembered) recent.pop_back();
        if (!recent.empty()) recent.front()->prover.reset();
        return *recent.emplace_front(std::move(judgement));
    }

    void examine(const Checker& checker, Judgement& judgement) const {
        auto& [launch, report, findings, iterations, kept_prover] = judgement;
        const Summary& summary = checker.summary_;
        if (launch.range) require_small_ids(*launch.range);
        check_arguments(summary, launch, report.diagnostics);
        check_struct_sizes(*checker.program_, summary.signature, launch, report.diagnostics);
        if (launch.range) check_range(summary.signature, *launch.range, report.diagnostics);
        if (launch.device) check_device_limits(summary, launch, report.diagnostics);
        // With these there are no work-items to reason about.
        if (report.has(Rule::argument_mismatch) || report.has(Rule::ndrange_empty)) return;

        const Prover& prover = kept_prover.emplace(obligations.terms(), summary.signature, launch);
        iterations = most_iterations(prover);
        obligations.find_hazards(prover, launch, checker.solver_, findings, {});
        // The kernel is not meant for this launch, so its other faults are no news.
        const auto is_breach = [](const Diagnostic& d) { return d.rule == Rule::contract_violation; };
        if (std::ranges::any_of(findings.diagnostics, is_breach)) {
            std::ranges::copy_if(findings.diagnostics, std::back_inserter(report.diagnostics), is_breach);
            return;
        }
        obligations.find_undefined_behaviour(prover, launch, checker.solver_, findings);
        obligations.find_collective_faults(prover, launch, findings);
        obligations.find_races(prover, launch, checker.solver_, findings);
        std::ranges::move(findings.diagnostics, std::back_inserter(report.diagnostics));
    }

    ProofObligations obligations;
    std::deque<std::unique_ptr<Judgement>> recent;  // only the first keeps its prover
};

Checker::Checker(std::shared_ptr<const Program> program, const Summary& summary, Solver solver)
    : program_(std::move(program)),
      summary_(summary),
      solver_(std::move(solver)),
      state_(std::make_unique<State>(summary)) {}

Checker::~Checker() = default;

Report Checker::check(const Launch& launch) const {
    return state_->judge(*this, launch).report;
}

std::vector<RuntimeGuard> Checker::guards_for(const Launch& launch) const {
    const std::set<RuntimeGuard>& guards = state_->judge(*this, launch).findings.guards;
    return {guards.begin(), guards.end()};
}

Report Checker::check_all_sizes(const Launch& launch) const {
    if (!program_->compiles) return check(launch);
    Report report{summary_.signature.name, summary_.faults};
    check_arguments(summary_, launch, report.diagnostics);
    check_struct_sizes(*program_, summary_.signature, launch, report.diagnostics);
    if (launch.device) check_device_limits(summary_, launch, report.diagnostics);
    if (!report.has(Rule::argument_mismatch)) examine_all_sizes(summary_, launch, solver_, report);
    return finish(std::move(report), *program_);
}

bool Checker::extra_items_are_idle(const Launch& launch, const Extent& needed) const {
    std::vector<Diagnostic> mismatches;
    check_arguments(summary_, launch, mismatches);
    if (!mismatches.empty() || summary_.asks_range) return false;

    std::set<TermId> effects;
    for (const ImageAccess& access : summary_.image_accesses)
        if (access.writes) effects.insert(access.site.reach);
    for (const MemoryAccess& access : summary_.memory_accesses)
        if (access.writes && summary_.objects[access.object].space == Space::global)
            effects.insert(access.site.reach);
    for (const Unmodelled& part : summary_.unmodelled) effects.insert(part.site.reach);
    // A read that trips a guard fails the run.
    Launch whole = launch;
    whole.complete = true;  // as admit() will judge it
    const Judgement& judgement = state_->judge(*this, whole);
    for (const auto [kind, index] : judgement.findings.guards)
        effects.insert(kind == RuntimeGuard::image_access    ? summary_.image_accesses[index].site.reach
                       : kind == RuntimeGuard::memory_access ? summary_.memory_accesses[index].site.reach
                                                             : summary_.subscripts[index].site.reach);

    const Prover prover = judgement.prover ? *judgement.prover
                                           : Prover(state_->obligations.terms(), summary_.signature, launch);
    for (int axis = 0; axis < 3; ++axis) {
        Box extra = prover.all_items();
        extra[axis] = Range::between(needed[axis], extra[axis].hi);
        if (extra[axis].empty()) continue;
        if (!std::ranges::all_of(effects, [&](TermId reach) { return prover.refutes(reach, extra); }))
            return false;
    }
    return true;
}

CheckedLaunch Checker::admit(Launch launch) const {
    if (!launch.range || !launch.device)
        throw std::logic_error("a launch to be run needs a range and a device");
    launch.complete = true;
    const Judgement& judgement = state_->judge(*this, launch);
    const Report& report = judgement.report;
    const auto forbids = [](const Diagnostic& d) {
        const bool is_gap = d.rule == Rule::output_not_covered || d.rule == Rule::output_never_written;
        return d.severity() == Severity::error || (is_gap && d.severity() != Severity::note);
    };
    const auto is_waived = [&](const Diagnostic& d) {
        return (d.is_doubt || d.rule == Rule::unproven_access) &&
               (launch.trusted || is_suppressed(d, *program_));
    };
    if (std::ranges::any_of(report.diagnostics, forbids) ||
        !std::ranges::all_of(judgement.findings.unguardable, is_waived))
        throw refusal(report);
    const std::set<RuntimeGuard>& guards = judgement.findings.guards;
    const bool needs_writing_back = launch.is_written_back || !guards.empty() ||
                                    judgement.findings.rests_on_undefined ||
                                    report.has(Rule::constant_vec3_struct);
    const bool is_proven =
        guards.empty() && judgement.findings.unguardable.empty() && summary_.unmodelled.empty();
    return {program_,
            summary_,
            std::move(launch),
            report,
            {guards.begin(), guards.end()},
            needs_writing_back,
            is_proven ? judgement.iterations : HUGE_VAL};
}

CheckedLaunch CheckedLaunch::as_written(Solver solver) const {
    Launch launch = launch_;
    launch.is_written_back = false;
    return Checker(program_, *summary_, std::move(solver)).admit(std::move(launch));
}

RefusedError refusal(const Report& report) {
    const bool compiles = std::ranges::none_of(report.diagnostics, [](const Diagnostic& d) {
        return d.rule == Rule::compile_error && d.severity() == Severity::error;
    });
    std::string text =
        fmt::format("refused to launch '{}', which {}\n", report.kernel,
                    !compiles                           ? "does not compile"
                    : report.verdict() == Verdict::safe ? "leaves pixels unwritten"
                                                        : fmt::format("is {}", to_string(report.verdict())));
    for (const Diagnostic& diagnostic : report.diagnostics) text += to_text(diagnostic);
    text.pop_back();
    return {text, report.kernel, report.diagnostics};
}

}  // namespace pixvet
