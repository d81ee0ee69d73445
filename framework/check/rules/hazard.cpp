#include "check/rules/hazard.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "check/proof/narrow.hpp"
#include "support/any_of.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

Slice roots_of(const Hazard& hazard, const Terms& terms, bool only_shown) {
    std::vector<TermId> roots;
    for (const Question& question : hazard.questions) {
        roots.insert(roots.end(), question.shown.begin(), question.shown.end());
        if (!only_shown) roots.push_back(question.goal);
    }
    return slice(terms, roots, Loops::ending);
}

void add_once(std::vector<std::string>& list, std::string item) {
    if (std::ranges::find(list, item) == list.end()) list.push_back(std::move(item));
}

std::string describe_item(const std::vector<std::int64_t>& id, const Signature& signature,
                          const Launch& launch) {
    const std::string text = fmt::format("work-item ({}) gets here", fmt::join(id, ", "));
    if (!launch.range) return text + ", whatever the range";
    const NDRange& range = *launch.range;
    const std::string global = to_string(range.global, range.dimensions);
    const std::optional<Size> size = natural_size(signature, launch);
    if (size && range.local && range.offset == Extent{} && id.size() == 2 &&
        (id[0] >= size->width || id[1] >= size->height) &&
        range.global ==
            Extent{round_up(size->width, (*range.local)[0]), round_up(size->height, (*range.local)[1]), 1})
        return fmt::format("{}: the range {} is the image rounded up to {} groups", text, global,
                           to_string(*range.local, 2));
    if (range.offset == Extent{}) return fmt::format("{}, in the range {}", text, global);
    return fmt::format("{}, in the range {} from ({})", text, global,
                       fmt::join(range.offset.begin(), range.offset.begin() + range.dimensions, ", "));
}

/// The scalar arguments that the fault depends on, as "w=100".
std::vector<std::string> scalars_in(const Slice& part, const Signature& signature, const Launch& launch) {
    std::vector<std::string> scalars;
    for (const Term& term : part.terms.list) {
        const Input input = Input::unpack(term.value);
        if (term.op != Op::input || input.kind != Input::scalar) continue;
        const std::string& name = signature.parameters[input.index].name;
        const auto* number = launch.find<NumberArgument>(name);
        if (number == nullptr || number->lanes.empty()) continue;
        std::vector<std::string> lanes;
        lanes.reserve(number->lanes.size());
        for (const std::uint64_t bits : number->lanes)
            lanes.push_back(number->type.is_signed ? show(decode(bits, term.type), term.type)
                                                   : std::to_string(bits));
        add_once(scalars, fmt::format("{}={}", name, fmt::join(lanes, ",")));
    }
    return scalars;
}

std::string name_input(Input input, const Signature& signature) {
    if (input.kind == Input::local_size) return "the work-group size";
    if (input.is_of_range()) return "the range";
    const std::string& name = signature.parameters[input.index].name;
    if (input.kind == Input::channel_type || input.kind == Input::channel_order)
        return fmt::format("the format of '{}'", name);
    if (is_any_of(input.kind, Input::sampler, Input::scalar, Input::member))
        return fmt::format("'{}'", input.kind == Input::member ? signature.spell(input) : name);
    return fmt::format("the size of '{}'", name);
}

std::vector<std::string> missing_inputs(const Slice& part, const Signature& signature, const Prover& prover,
                                        const Launch& launch) {
    std::vector<std::string> missing;
    for (TermId id = 0; id < part.terms.size(); ++id) {
        const Term& term = part.terms[id];
        if (term.op != Op::input || prover.range(part.origin[id]).single()) continue;
        const Input input = Input::unpack(term.value);
        const bool is_nan =
            input.kind == Input::scalar && launch.arguments.contains(signature.parameters[input.index].name);
        const bool is_size =
            input.is_image_side() || (input.is_of_range() && input.kind != Input::local_size);

        if (!is_nan && !(prover.assumes_sizes() && is_size)) add_once(missing, name_input(input, signature));
    }
    return missing;
}

/// The data that the values are computed from. What only chooses between values counts if there is no other.
std::set<TermId> data_in(const Terms& terms, const Prover& prover, std::vector<TermId> pending) {
    std::set<TermId> data;
    std::set<TermId> seen{no_term};
    std::vector<TermId> tests;
    while (!pending.empty() || (data.empty() && !tests.empty())) {
        if (pending.empty()) pending = std::exchange(tests, {});
        const TermId id = pending.back();
        pending.pop_back();
        if (!seen.insert(id).second || prover.range(id).single()) continue;
        const Term& term = terms[id];
        const auto [a, b, c] = term.operands;
        if (const LoopVariable* variable = terms.variable_of(id)) {
            pending.insert(pending.end(), {variable->first, variable->next});
            tests.push_back(terms.loops[term.loop].again);
        } else if (family_of(term.op) == OpFamily::data) {
            data.insert(id);
        } else if (term.op == Op::select) {
            // A built-in's result is unknown only for arguments that it does not take.
            tests.push_back(a);
            for (const auto& [value, is_left_out] :
                 {std::pair(b, prover.range(a).is_false()), {c, prover.range(a).is_true()}})
                if (!is_left_out) (terms[value].op == Op::unknown ? tests : pending).push_back(value);
        } else if (term.op != Op::holds) {
            pending.insert(pending.end(), {a, b});
        }
    }
    return data;
}

std::string_view describe_data(const Terms& terms, const std::set<TermId>& data) {
    constexpr std::array causes{std::pair{Op::undefined, "a variable that may not have been set"},
                                std::pair{Op::pixel, "pixel values"},
                                std::pair{Op::memory, "a value read from memory"}};
    for (const auto& [op, cause] : causes)
        if (std::ranges::any_of(data, [&, op = op](TermId id) { return terms[id].op == op; })) return cause;
    return "a result that the checker does not follow";
}

/// The value that a test with <= or > lets through, if the work-item faults just as it equals an argument or
/// a size.
std::optional<std::int64_t> admitted_limit(const Hazard& hazard, const Answer& answer, const Prover& prover) {
    const TermId goal = hazard.questions[0].goal;
    const Slice part = slice(prover.terms(), std::array{goal}, Loops::cut);
    const Terms& terms = part.terms;
    std::vector<Range> ranges = part.pick(prover.invariants());
    for (TermId id = 0; id < terms.size(); ++id)
        if (terms[id].op == Op::work_item) ranges[id] = Range::exactly(answer.item[terms[id].value]);
    if (Budget unlimited(0); !assume(terms, part.find(goal), ranges, unlimited)) return std::nullopt;
    for (const TermId id : conjuncts(terms, part.find(goal))) {
        const Term& test = terms[terms[id].op == Op::negation ? terms[id].operands[0] : id];
        if (terms[id].op != Op::negation || !is_any_of(test.op, Op::slt, Op::ult)) continue;
        const auto [limit, value, unused] = test.operands;
        const Term& bare =
            terms[is_any_of(terms[limit].op, Op::sext, Op::zext) ? terms[limit].operands[0] : limit];
        const bool is_size = bare.op == Op::input ||
                             (bare.op == Op::constant && bare.value > 0 && answer.values[0].lo == bare.value);
        if (is_size && ranges[limit].single() && ranges[value] == ranges[limit] &&
            !prover.range(part.origin[value]).single() &&
            std::ranges::count(conjuncts(prover.terms(), hazard.site.reach), part.origin[id]) > 0)
            return ranges[limit].lo;
    }
    return std::nullopt;
}

std::vector<std::string> site_notes(const Site& site) {
    if (site.caller_line == 0) return {};
    return {fmt::format("called from line {} of the kernel", site.caller_line)};
}

}  // namespace

void ObligationBuilder::warn(Rule rule, const Site& site, TermId slip, const Finding& finding,
                             std::optional<int> origin) const {
    hazards.push_back({.rule = rule,
                       .site = site,
                       .questions = {{.goal = build.both(site.reach, slip), .needs_proof = false}},
                       .describe = [finding](const Evidence&) { return finding; },
                       .slip = slip,
                       .origin = origin});
}

std::string show(const Range& value, Type type) {
    if (!type.is_float)
        return value.single() ? std::to_string(value.lo) : fmt::format("{}..{}", value.lo, value.hi);
    if (value.low > value.high) return "NaN";
    const std::string low = fmt::format("{:g}", value.low);
    const std::string high = fmt::format("{:g}", value.high);
    return low == high ? low : low + ".." + high;
}

Diagnostic report_fault(const Hazard& hazard, const Answer& answer, const Terms& terms,
                        const Signature& signature, const Launch& launch) {
    Finding finding = hazard.describe({launch, answer.values});
    const NDRange range = launch.range.value_or(NDRange{});
    Witness witness{range.global_id(answer.item), std::move(finding.coord)};

    std::vector<std::string> notes = site_notes(hazard.site);
    notes.push_back(describe_item(witness.global_id, signature, launch));
    const std::vector<std::string> scalars = scalars_in(roots_of(hazard, terms, false), signature, launch);
    if (!scalars.empty()) notes.push_back("the launch passes " + join_words(scalars, "and"));
    return {hazard.rule, hazard.site.where, finding.message, finding.help, notes, witness};
}

Diagnostic explain_fault(const Hazard& hazard, const Answer& answer, const Prover& prover,
                         const Signature& signature, const Launch& launch) {
    const Terms& terms = prover.terms();
    Diagnostic fault = report_fault(hazard, answer, terms, signature, launch);
    if (hazard.guard && hazard.rule != Rule::misaligned_access && !answer.values.empty() &&
        answer.values[0].lo >= 0)
        if (const std::optional<std::int64_t> limit = admitted_limit(hazard, answer, prover))
            fault.help = fmt::format(
                "a test before this line lets {} itself through: write >= for >, or < for <=", *limit);
    if (hazard.rule != Rule::contract_violation) return fault;
    fault.witness.reset();
    fault.notes.clear();
    for (const TermId id : roots_of(hazard, terms, false).origin)
        if (terms[id].op == Op::input && prover.range(id).single())
            fault.notes.push_back(fmt::format("{} is {}", signature.spell(Input::unpack(terms[id].value)),
                                              show(prover.range(id), terms[id].type)));
    return fault;
}

Diagnostic report_slip(const Hazard& hazard, const Launch& launch) {
    const Finding finding = hazard.describe({launch, {}});
    return {hazard.rule, hazard.site.where, finding.message, finding.help, site_notes(hazard.site)};
}

Diagnostic report_doubt(const Hazard& hazard, const Terms& terms, const Signature& signature,
                        const Prover& prover, const Launch& launch) {
    Diagnostic doubt{Rule::unproven_access, hazard.site.where, "cannot prove that " + hazard.claim,
                     hazard.advice, site_notes(hazard.site)};
    doubt.cause = doubt.message;
    if (!hazard.describe) return doubt;
    const Slice all = roots_of(hazard, terms, false);
    std::vector<TermId> shown;
    for (const Question& question : hazard.questions)
        std::ranges::copy(question.shown, std::back_inserter(shown));
    std::set<TermId> data = data_in(terms, prover, shown);
    for (TermId id = 0; id < all.terms.size() && hazard.rule != Rule::contract_violation; ++id) {
        const Input input = Input::unpack(all.terms[id].value);
        if (all.terms[id].op != Op::input || prover.range(all.origin[id]).single()) continue;
        if (input.kind == Input::sampler) {
            const std::string name = signature.spell(input);
            doubt.cause = doubt.message = fmt::format(
                "cannot prove that the sampler '{}' suits its reads: the launch does not give it", name);
            doubt.help = fmt::format("give it, as in --sampler {}=unnormalized,clamp-to-edge,nearest", name);
            return doubt;
        }
        // With no launch, a size would have been derived if the index had a bound.
        if (input.kind == Input::buffer_bytes && (!prover.assumes_sizes() || data.empty())) {
            const std::string& name = signature.parameters[input.index].name;
            doubt.cause = doubt.message =
                fmt::format("cannot prove that accesses stay inside '{}': {}", name,
                            prover.assumes_sizes() ? "for no size of it is the index known to be in range"
                                                   : "the launch does not give its size");
            if (!prover.assumes_sizes())
                doubt.help = fmt::format("give its size with --buffer {}=BYTES", name);
            return doubt;
        }
    }
    const std::vector<std::string> missing = missing_inputs(all, signature, prover, launch);
    if (data.empty() && missing.empty()) data = data_in(terms, prover, {hazard.questions[0].goal});
    if (!data.empty()) {
        doubt.message += fmt::format(": it depends on {}", describe_data(terms, data));
        doubt.cause = fmt::format("data {}", fmt::join(data, " "));
    } else if (!missing.empty()) {
        doubt.cause = fmt::format("the launch does not give {}", join_words(missing, "or"));
        doubt.message += ": " + doubt.cause;
        doubt.help = fmt::format("give {}, or {}", missing.size() > 1 ? "them" : "it", hazard.advice);
    } else {
        doubt.message += ": it is too hard to decide, or hangs on how the device rounds";
    }
    return doubt;
}

}  // namespace pixvet
