#include "check/all_sizes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "check/assumptions.hpp"
#include "check/obligations.hpp"

namespace pixvet {
namespace {

using Diagnostics = std::vector<Diagnostic>;
using Wanted = std::function<bool(const Hazard&)>;

const Diagnostic* find_at(const Diagnostics& diagnostics, const Location& where) {
    const auto at =
        std::ranges::find_if(diagnostics, [&](const Diagnostic& d) { return is_same_place(d.where, where); });
    return at == diagnostics.end() ? nullptr : &*at;
}

void lower_to_doubt(Diagnostic& diagnostic, const std::string& fault) {
    diagnostic.rule = Rule::unproven_access;
    diagnostic.message = "some launches that meet the assumptions have a fault here: " + fault;
}

class AllSizes {
public:
    AllSizes(const Summary& summary, const Launch& launch, const Solver& solver)
        : summary_(summary),
          launch_(launch),
          solver_(solver),
          assumptions_(summary, launch),
          rounded_(summary, assumptions_.sizes(false)) {}

    void examine(Report& report) {
        report.assumptions = assumptions_.stated();
        const Diagnostics errors = unavoidable_faults();
        const Prover prover = prover_for(rounded_);
        Findings findings;
        rounded_.find_hazards(prover, launch_, solver_, findings,
                              {[&](const Hazard& hazard) { return is_open(hazard, errors); }});
        Diagnostics doubts = std::exchange(findings.diagnostics, {});
        rounded_.find_undefined_behaviour(
            prover, launch_, solver_, findings,
            [](const PartialOperation& operation) { return operation.rule == Rule::division_by_zero; });
        rounded_.find_collective_faults(prover, launch_, findings);
        for (Diagnostic& found : findings.diagnostics)
            if (found.severity() == Severity::error && !is_unavoidable(found))
                lower_to_doubt(found, found.message);

        const bool lacks_guard =
            !doubts.empty() && assumptions_.has_range() && blame_the_range(doubts, errors);
        const Diagnostics overruns = assumptions_.is_planar() ? overruns_of_rounding() : Diagnostics{};
        if (assumptions_.has_range() || !overruns.empty())
            report.needs = lacks_guard || !overruns.empty() || summary_.asks_range
                               ? RangeNeed::exact_size
                               : RangeNeed::any_rounded_up;
        give_examples(doubts);
        // Every access to a buffer of unknown size has the same doubt.
        std::set<std::string> messages;
        std::erase_if(doubts, [&](const Diagnostic& doubt) {
            return doubt.is_about_argument && !messages.insert(doubt.message).second;
        });
        for (const Diagnostics& found : {errors, doubts, overruns})
            report.diagnostics.insert(report.diagnostics.end(), found.begin(), found.end());
        for (const Diagnostics& found :
             {findings.diagnostics, in_example(false, &Hazard::is_warning), in_groups(findings.guards)})
            add_new(found, report.diagnostics);
        if (report.verdict() == Verdict::safe) prove_no_races(prover, report);
        const auto may_overflow = [&](const PartialOperation& operation) {
            return operation.rule == Rule::signed_overflow && !prover.range(operation.fails).is_false();
        };
        if (std::ranges::any_of(rounded_.summary().partial_operations, may_overflow))
            report.assumptions.emplace_back(
                "the arguments and sizes let no signed arithmetic overflow that an access depends on");
    }

private:
    /// Those of a rule that their line does not have yet.
    static void add_new(const Diagnostics& found, Diagnostics& all) {
        const std::size_t known = all.size();
        for (const Diagnostic& one : found) {
            const auto is_like = [&](const Diagnostic& other) {
                return other.rule == one.rule && one.rule != Rule::unproven_access &&
                       other.where.line == one.where.line && other.where.file == one.where.file;
            };
            if (std::ranges::none_of(std::span(all).first(known), is_like)) all.push_back(one);
        }
    }

    /// The races and the overflows that a small launch has, whatever its other arguments are.
    Diagnostics in_groups(const std::set<RuntimeGuard>& unproven) const {
        const Launch example = assumptions_.example_in_groups(launch_);
        const Terms& terms = rounded_.terms();
        const Prover prover(terms, summary_.signature, example);
        std::vector<TermId> open = rounded_.summary().settings;
        for (TermId id = 0; id < terms.size(); ++id)
            if (terms[id].op == Op::input && !prover.range(id).single()) open.push_back(id);
        const Dependence::Marks is_open = Dependence(terms, rounded_.summary().flows).users_of(open);

        Findings findings{.guards = unproven};
        rounded_.find_undefined_behaviour(
            prover, example, solver_, findings, [&](const PartialOperation& operation) {
                return operation.rule == Rule::signed_overflow && !is_open[operation.fails];
            });
        rounded_.find_races(prover, example, solver_, findings, false);
        for (Diagnostic& found : findings.diagnostics) {
            if (found.rule == Rule::write_race || found.rule == Rule::same_value_race) continue;
            found.level = Severity::warning;
            found.is_doubt = true;
        }
        return findings.diagnostics;
    }

    void prove_no_races(const Prover& prover, Report& report) const {
        Findings findings;
        rounded_.find_races(prover, launch_, solver_, findings);
        std::erase_if(findings.diagnostics,
                      [](const Diagnostic& found) { return found.rule == Rule::write_race; });
        add_new(findings.diagnostics, report.diagnostics);
    }

    Prover prover_for(const ProofObligations& obligations) const {
        const std::int64_t range =
            assumptions_.has_range() ? 2 * Assumptions::longest_side : NDRange::most_items;
        return {obligations.terms(), summary_.signature, launch_,
                AssumedSizes{Assumptions::longest_side, range}};
    }

    /// Whether the hazard needs a proof.
    bool is_open(const Hazard& hazard, const Diagnostics& errors) const {
        if (hazard.is_warning() || find_at(errors, hazard.site.where) != nullptr) return false;
        if (hazard.rule != Rule::channel_type_mismatch) return true;
        // A format can be taken to suit only if it is not given, and the kernel asks for one kind.
        const std::vector<ImageAccess>& accesses = summary_.image_accesses;
        const ImageAccess& access = *std::ranges::find(accesses, hazard.site.order,
                                                       [](const ImageAccess& a) { return a.site.order; });
        const auto* image = launch_.find<ImageArgument>(summary_.signature.parameters[access.port].name);
        return (image != nullptr && image->format) ||
               std::ranges::any_of(accesses, [&](const ImageAccess& other) {
                   return other.port == access.port && other.texel != access.texel;
               });
    }

    bool is_unavoidable(const Diagnostic& group_fault) const {
        const ProofObligations unassuming(summary_, assumptions_.positive_sizes());
        Findings findings;
        unassuming.find_collective_faults(Prover(unassuming.terms(), summary_.signature, launch_), launch_,
                                          findings);
        return std::ranges::count(findings.diagnostics, group_fault.rule, &Diagnostic::rule) > 0;
    }

    static Diagnostics witnessed(const ProofObligations& obligations, const Launch& launch,
                                 const Wanted& wanted) {
        Findings findings;
        obligations.find_hazards(Prover(obligations.terms(), obligations.summary().signature, launch), launch,
                                 {}, findings, {wanted, false});
        return findings.diagnostics;
    }

    Diagnostics unavoidable_faults() const {
        return witnessed(ProofObligations(summary_, assumptions_.positive_sizes()), launch_,
                         std::not_fn(&Hazard::is_warning));
    }

    /// Turns the doubts that an exact range settles into missing-guard. Returns whether there are any.
    bool blame_the_range(Diagnostics& doubts, const Diagnostics& errors) const {
        const ProofObligations exact(summary_, assumptions_.sizes(true));
        const auto is_in_doubt = [&](const Hazard& hazard) {
            return is_open(hazard, errors) &&
                   std::ranges::count(doubts, hazard.site.where.line,
                                      [](const Diagnostic& d) { return d.where.line; }) > 0;
        };
        Findings left;
        exact.find_hazards(prover_for(exact), launch_, solver_, left, {is_in_doubt});
        std::erase_if(doubts, [&](const Diagnostic& doubt) {
            return find_at(left.diagnostics, doubt.where) != nullptr;
        });
        const bool lacks_guard = !doubts.empty();
        for (Diagnostic& doubt : doubts) {
            doubt.rule = Rule::missing_guard;
            doubt.notes.push_back("with a larger range, the checker " + doubt.message);
            doubt.message = "this is proven safe only if the range is exactly the size of the image";
        }
        std::ranges::move(left.diagnostics, std::back_inserter(doubts));
        return lacks_guard;
    }

    /// No buffer's size is known, but it is likely to be what an exact range needs.
    Diagnostics overruns_of_rounding() const {
        Launch exact = assumptions_.example(launch_, false);
        Launch rounded = assumptions_.example(launch_, true);
        const Summary& summary = rounded_.summary();
        const Prover prover(rounded_.terms(), summary.signature, exact);
        std::map<std::string, std::int64_t> needed;
        for (const MemoryAccess& access : summary.memory_accesses) {
            const MemoryObject& object = summary.objects[access.object];
            if (object.parameter < 0 || object.space == Space::local) continue;
            std::int64_t& bytes = needed[summary.signature.parameters[object.parameter].name];
            const Wide end = Wide{prover.range(access.offset).hi} + prover.range(access.bytes).hi;
            bytes = static_cast<std::int64_t>(std::clamp<Wide>(end, bytes, Range::all(int64).hi));
        }
        if (needed.empty() || summary.asks_range) return {};
        for (const auto& [name, bytes] : needed)
            for (Launch* launch : {&exact, &rounded})
                launch->arguments.try_emplace(name, BufferArgument{bytes});

        const Wanted is_overrun = [&](const Hazard& hazard) {
            return hazard.rule == Rule::buffer_out_of_bounds && hazard.guard &&
                   hazard.guard->kind == RuntimeGuard::memory_access &&
                   summary.objects[summary.memory_accesses[hazard.guard->index].object].space ==
                       Space::global;
        };
        Diagnostics overruns = witnessed(rounded_, rounded, is_overrun);
        const Diagnostics anyway = overruns.empty() ? Diagnostics{} : witnessed(rounded_, exact, is_overrun);
        std::erase_if(overruns,
                      [&](const Diagnostic& overrun) { return find_at(anyway, overrun.where) != nullptr; });
        for (Diagnostic& overrun : overruns) {
            overrun.rule = Rule::missing_guard;
            overrun.notes.insert(overrun.notes.begin(), "for example, the " + overrun.message);
            overrun.message =
                "a rounded-up range takes this access beyond what an exact range needs of the buffer";
            overrun.help = "before this line, return if a global id is not below the width or the height";
        }
        return overruns;
    }

    Diagnostics in_example(bool is_rounded, const Wanted& wanted) const {
        return std::ranges::any_of(rounded_.hazards(), wanted)
                   ? witnessed(rounded_, assumptions_.example(launch_, is_rounded), wanted)
                   : Diagnostics{};
    }

    /// Shows a launch that has the fault, where one of the usual kind does. A fault that rests on the
    /// assumptions becomes a doubt.
    void give_examples(Diagnostics& doubts) const {
        for (const bool is_rounded : {false, true}) {
            const auto is_of_kind = [&](const Diagnostic* d) {
                return d != nullptr && (d->rule == Rule::missing_guard) == is_rounded;
            };
            const Diagnostics faults = in_example(is_rounded, [&](const Hazard& hazard) {
                return hazard.guard && is_of_kind(find_at(doubts, hazard.site.where));
            });
            for (Diagnostic& doubt : doubts) {
                const Diagnostic* fault = is_of_kind(&doubt) ? find_at(faults, doubt.where) : nullptr;
                if (fault != nullptr)
                    doubt = {doubt.rule,  doubt.where,  is_rounded ? doubt.message : "",
                             fault->help, fault->notes, fault->witness};
                if (fault != nullptr && is_rounded)
                    doubt.notes.insert(doubt.notes.begin(), "for example, the " + fault->message);
                if (is_rounded || !is_of_kind(&doubt) ||
                    (fault == nullptr && doubt.rule == Rule::unproven_access))
                    continue;
                lower_to_doubt(doubt, fault != nullptr ? fault->message : doubt.message);
            }
        }
    }

    const Summary& summary_;
    const Launch& launch_;
    const Solver& solver_;
    Assumptions assumptions_;
    ProofObligations rounded_;
};

}  // namespace

void examine_all_sizes(const Summary& summary, const Launch& launch, const Solver& solver, Report& report) {
    AllSizes(summary, launch, solver).examine(report);
}

}  // namespace pixvet
