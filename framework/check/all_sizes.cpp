#include "check/all_sizes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "check/derivation.hpp"
#include "check/texel_use.hpp"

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

/// What one attempt takes a launch to be like.
struct Hypothesis {
    bool ties_sizes = true;
    std::set<int> narrow_images;  ///< that have a format with few values
};

struct Attempt {
    Report report;
    bool suits_contracts = true;
    bool has_doubt = false;
    bool has_doubt_of_image = false;
    std::set<int> doubtful_pixels;  ///< the images whose values a doubt depends on
};

/// The channel types whose values are few enough for a table.
std::vector<std::pair<ChannelType, const char*>> narrow_types(const Summary& summary, int port) {
    switch (texel_used(summary, summary.signature.parameters[port].name)) {
        case Texel::floating:
            return {{ChannelType::unorm8, "CLK_UNORM_INT8"}, {ChannelType::unorm16, "CLK_UNORM_INT16"}};
        case Texel::signed_integer: return {{ChannelType::sint8, "CLK_SIGNED_INT8"}};
        default: return {{ChannelType::uint8, "CLK_UNSIGNED_INT8"}};
    }
}

class AllSizes {
public:
    AllSizes(const Summary& summary, const Launch& launch, const Solver& solver, const Hypothesis& hypothesis)
        : summary_(summary),
          launch_(launch),
          solver_(solver),
          hypothesis_(hypothesis),
          assumptions_(summary, launch, hypothesis.ties_sizes),
          rounded_(summary, assumptions_.sizes(false)),
          limits_(limits()),
          prover_(rounded_.terms(), summary.signature, launch, limits_),
          derivation_(summary, rounded_, prover_, launch, assumptions_, hypothesis.ties_sizes) {}

    Attempt examine() && {
        Report& report = attempt_.report;
        report.assumptions = assumptions_.stated();
        attempt_.suits_contracts =
            !derivation_.has_contradiction() && derivation_.requirements().suits_contracts();
        Diagnostics errors = unavoidable_faults();
        if (derivation_.has_contradiction() &&
            std::ranges::count(errors, Rule::contract_violation, &Diagnostic::rule) == 0)
            errors.push_back({Rule::contract_violation, summary_.contracts.back().where,
                              "no launch meets the kernel's contracts",
                              "correct them: they contradict each other"});
        Findings findings;
        std::vector<const Hazard*> in_doubt;
        const auto is_excused = [&](const Hazard& hazard) {
            if (derivation_.settles(hazard)) return true;
            in_doubt.push_back(&hazard);
            return false;
        };
        const auto is_wanted = [&](const Hazard& hazard) {
            return is_open(hazard, errors) && !derivation_.settles_at_once(hazard);
        };
        rounded_.find_hazards(prover_, launch_, solver_, findings,
                              {.wanted = is_wanted, .excused = is_excused});
        std::ranges::copy(derivation_.faults(), std::back_inserter(errors));
        Diagnostics doubts = std::exchange(findings.diagnostics, {});
        find_zero_divisors(findings);
        rounded_.find_collective_faults(prover_, launch_, findings,
                                        [&] { return derivation_.settles_local_races(); });
        for (Diagnostic& found : findings.diagnostics)
            if (found.severity() == Severity::error && !is_unavoidable(found))
                lower_to_doubt(found, found.message);

        const bool lacks_guard =
            !doubts.empty() && assumptions_.has_range() && blame_the_range(doubts, errors, findings.guards);
        const Diagnostics overruns = assumptions_.is_planar() ? overruns_of_rounding() : Diagnostics{};
        if (assumptions_.has_range() || !overruns.empty())
            report.needs = lacks_guard || !overruns.empty() || summary_.asks_range
                               ? RangeNeed::exact_size
                               : RangeNeed::any_rounded_up;
        give_examples(doubts);
        note_doubts(doubts, in_doubt);
        for (const Diagnostics& found : {errors, doubts, overruns})
            report.diagnostics.insert(report.diagnostics.end(), found.begin(), found.end());
        add_new(findings.diagnostics, report.diagnostics);
        add_new(in_example(false, &Hazard::is_warning), report.diagnostics);
        add_races(findings.guards);
        attempt_.has_doubt = report.verdict() != Verdict::safe;
        state_conditions();
        return std::move(attempt_);
    }

private:
    AssumedSizes limits() const {
        AssumedSizes limits = assumptions_.limits();
        for (const int port : hypothesis_.narrow_images) {
            const auto narrow = narrow_types(summary_, port);
            limits.inputs[Input{Input::channel_type, port}.packed()] =
                Range::between(static_cast<int>(narrow.front().first), static_cast<int>(narrow.back().first));
        }
        return within_contracts(rounded_.summary(), launch_, limits);
    }

    /// A divisor is required not to be 0 only if an access would be in doubt without that.
    void find_zero_divisors(Findings& findings) {
        for (const bool may_add : {false, true}) {
            findings.diagnostics.clear();
            rounded_.find_undefined_behaviour(prover_, launch_, solver_, findings,
                                              [&](const PartialOperation& operation) {
                                                  return operation.rule == Rule::division_by_zero &&
                                                         !derivation_.settles(operation, may_add);
                                              });
            if (std::ranges::count(findings.diagnostics, Rule::division_by_zero, &Diagnostic::rule) == 0)
                break;
        }
    }

    void note_doubts(const Diagnostics& doubts, const std::vector<const Hazard*>& hazards) {
        for (const Hazard* hazard : hazards) {
            const auto is_its = [&](const Diagnostic& doubt) {
                return doubt.rule != Rule::missing_guard && doubt.where.line == hazard->site.where.line;
            };
            if (!hazard->guard || std::ranges::none_of(doubts, is_its)) continue;
            attempt_.has_doubt_of_image =
                attempt_.has_doubt_of_image || hazard->guard->kind == RuntimeGuard::image_access;
            const Slice part = slice(rounded_.terms(), hazard->questions[0].shown, Loops::cut);
            for (const Term& term : part.terms.list)
                if (term.op == Op::pixel && prover_.range(part.origin[term.operands[0]]) == Range::all(int32))
                    attempt_.doubtful_pixels.insert(Input::unpack(part.terms[term.operands[0]].value).index);
        }
    }

    /// A race that an example shows is better told than one that is not ruled out.
    void add_races(const std::set<RuntimeGuard>& unproven) {
        Diagnostics& all = attempt_.report.diagnostics;
        Findings findings;
        // The example is to meet what keeps work-items apart, so it comes second.
        if (attempt_.report.verdict() == Verdict::safe)
            rounded_.find_races(prover_, launch_, solver_, findings, true,
                                [&](const AccessPair& pair) { return derivation_.settles(pair); });
        add_new(in_groups(unproven), all);
        if (attempt_.report.verdict() != Verdict::safe) return;
        std::erase_if(findings.diagnostics,
                      [](const Diagnostic& found) { return found.rule == Rule::write_race; });
        add_new(findings.diagnostics, all);
    }

    void state_conditions() {
        Report& report = attempt_.report;
        const Summary& summary = rounded_.summary();
        for (const int port : hypothesis_.narrow_images) {
            std::vector<std::string> tests;
            for (const auto& [type, name] : narrow_types(summary_, port))
                tests.push_back(
                    fmt::format("{} == {}", summary.signature.spell({Input::channel_type, port}), name));
            report.requirements.push_back(fmt::format("{}", fmt::join(tests, " || ")));
        }
        std::ranges::move(
            derivation_.requirements().spell([&](Input input) { return assumptions_.spell(input); }),
            std::back_inserter(report.requirements));

        std::set<int> buffers;
        bool writes = false;
        for (const MemoryAccess& access : summary.memory_accesses) {
            if (const MemoryObject& object = summary.objects[access.object];
                object.parameter < 0 || object.space == Space::local)
                continue;
            buffers.insert(access.object);
            writes = writes || access.writes;
        }
        if (writes && buffers.size() > 1) report.assumptions.emplace_back("no two buffers overlap");
        const auto may_overflow = [&](const PartialOperation& operation) {
            return operation.rule == Rule::signed_overflow && !prover_.range(operation.fails).is_false();
        };
        if (derivation_.assumes_no_overflow() ||
            std::ranges::any_of(summary.partial_operations, may_overflow))
            report.assumptions.emplace_back(
                "the arguments and sizes let no arithmetic overflow that an access depends on");
    }

    /// Where the usual example might not meet the requirements, it is theirs.
    Launch example(const Launch& usual) const {
        const bool is_usual = hypothesis_.ties_sizes && derivation_.allows(usual, false) &&
                              !derivation_.requirements().mention([](Input input) {
                                  return input.kind == Input::local_size ||
                                         (input.kind == Input::global_size && input.index == 2);
                              });
        return is_usual ? usual : assumptions_.example_of(derivation_.requirements().example(), launch_);
    }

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

    /// The races, zero divisors, overflows and unset elements that a small launch has, whatever its other
    /// arguments are.
    Diagnostics in_groups(const std::set<RuntimeGuard>& unproven) const {
        const Launch example = this->example(assumptions_.example_in_groups(launch_));
        if (!derivation_.allows(example, false)) return {};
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
        std::ranges::move(
            witnessed(rounded_, example,
                      [](const Hazard& hazard) { return hazard.rule == Rule::division_by_zero; }),
            std::back_inserter(findings.diagnostics));
        for (Diagnostic& found : findings.diagnostics) {
            if (found.rule == Rule::write_race || found.rule == Rule::same_value_race) continue;
            found.level = Severity::warning;
            found.is_doubt = true;
        }
        // In groups of another size than it is written for, a kernel would leave its tiles unset.
        if (summary_.signature.required_group && attempt_.report.verdict() == Verdict::safe)
            rounded_.find_unset_uses(prover, example, findings);
        return findings.diagnostics;
    }

    /// Whether the hazard needs a proof.
    bool is_open(const Hazard& hazard, const Diagnostics& errors) const {
        if (hazard.is_warning() || hazard.rule == Rule::contract_violation ||
            find_at(errors, hazard.site.where) != nullptr)
            return false;
        if (hazard.rule != Rule::channel_type_mismatch) return true;
        // A format can be taken to suit only if it is not given, and the kernel asks for one kind.
        const std::vector<ImageAccess>& accesses = summary_.image_accesses;
        const ImageAccess& access = *std::ranges::find(accesses, hazard.site.order,
                                                       [](const ImageAccess& a) { return a.site.order; });
        const auto* image = launch_.find<ImageArgument>(summary_.signature.parameters[access.port].name);
        return (image != nullptr && image->format) ||
               limits_.inputs.contains(Input{Input::channel_type, access.port}.packed()) ||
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
    bool blame_the_range(Diagnostics& doubts, const Diagnostics& errors,
                         const std::set<RuntimeGuard>& unproven) const {
        const ProofObligations exact(summary_, assumptions_.sizes(true));
        const Prover prover(exact.terms(), summary_.signature, launch_, limits_);
        Algebra algebra(exact.summary(), exact.group(), prover);
        const auto is_in_doubt = [&](const Hazard& hazard) {
            return is_open(hazard, errors) &&
                   unproven.contains(hazard.guard.value_or(RuntimeGuard{.index = -1})) ==
                       hazard.guard.has_value() &&
                   std::ranges::count(doubts, hazard.site.where.line,
                                      [](const Diagnostic& d) { return d.where.line; }) > 0 &&
                   (!hazard.guard || algebra.refute(hazard.site.reach, hazard.questions[0].goal) != Needs{});
        };
        Findings left;
        exact.find_hazards(prover, launch_, solver_, left, {is_in_doubt});
        std::erase_if(doubts, [&](const Diagnostic& doubt) {
            return find_at(left.diagnostics, doubt.where) != nullptr;
        });
        const bool lacks_guard = !doubts.empty();
        for (Diagnostic& doubt : doubts) {
            doubt.rule = Rule::missing_guard;
            doubt.cause = to_string(doubt.rule);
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
            overrun.cause = to_string(overrun.rule);
            overrun.notes.insert(overrun.notes.begin(), "for example, the " + overrun.message);
            overrun.message =
                "a rounded-up range takes this access beyond what an exact range needs of the buffer";
            overrun.help = "before this line, return if a global id is not below the width or the height";
        }
        return overruns;
    }

    Diagnostics in_example(bool is_rounded, const Wanted& wanted) const {
        if (std::ranges::none_of(rounded_.hazards(), wanted)) return {};
        const Launch usual = assumptions_.example(launch_, is_rounded);
        const Launch launch = is_rounded ? usual : example(usual);
        return derivation_.allows(launch, false) ? witnessed(rounded_, launch, wanted) : Diagnostics{};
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
                             fault->help, fault->notes, fault->witness,
                             {},          doubt.cause};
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
    Hypothesis hypothesis_;
    Assumptions assumptions_;
    ProofObligations rounded_;
    AssumedSizes limits_;
    Prover prover_;
    Derivation derivation_;
    Attempt attempt_;
};

bool has_contract_on_sizes(const Summary& summary) {
    return std::ranges::any_of(summary.contracts, [&](const Contract& contract) {
        return std::ranges::any_of(
            slice(summary.terms, std::array{contract.holds}, Loops::cut).terms.list, [](const Term& term) {
                const Input input = Input::unpack(term.value);
                return term.op == Op::input && (input.is_image_side() || input.kind == Input::global_size);
            });
    });
}

}  // namespace

void examine_all_sizes(const Summary& summary, const Launch& launch, const Solver& solver, Report& report) {
    Hypothesis chosen;
    Attempt best = AllSizes(summary, launch, solver, chosen).examine();
    const Attempt usual = best;
    const auto consider = [&](const Hypothesis& hypothesis) {
        Attempt other = AllSizes(summary, launch, solver, hypothesis).examine();
        const auto cost = [](const Attempt& one) {
            return std::pair(one.has_doubt, one.has_doubt ? 0 : one.report.requirements.size());
        };
        const bool must_untie = !best.suits_contracts && chosen.ties_sizes && !hypothesis.ties_sizes;
        if (!must_untie && cost(other) >= cost(best)) return;
        best = std::move(other);
        chosen = hypothesis;
    };
    if (!usual.suits_contracts || usual.has_doubt_of_image ||
        (!usual.report.requirements.empty() && has_contract_on_sizes(summary)))
        consider({.ties_sizes = false});
    if (best.has_doubt && !best.doubtful_pixels.empty()) consider({chosen.ties_sizes, best.doubtful_pixels});

    best.report.kernel = report.kernel;
    best.report.diagnostics.insert(best.report.diagnostics.begin(), report.diagnostics.begin(),
                                   report.diagnostics.end());
    report = std::move(best.report);
}

}  // namespace pixvet
