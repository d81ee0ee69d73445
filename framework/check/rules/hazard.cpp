#include "check/rules/hazard.hpp"

#include <fmt/format.h>

#include <algorithm>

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
    if (input.kind == Input::sampler || input.kind == Input::scalar) return fmt::format("'{}'", name);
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
        const bool is_size = is_any_of(input.kind, Input::dimensions, Input::global_size,
                                       Input::global_offset, Input::image_width, Input::image_height);

        if (!is_nan && !(prover.assumes_sizes() && is_size)) add_once(missing, name_input(input, signature));
    }
    return missing;
}

std::string data_in(const Slice& part) {
    constexpr std::array causes{std::pair{Op::undefined, "a variable that may not have been set"},
                                std::pair{Op::pixel, "pixel values"},
                                std::pair{Op::memory, "a value read from memory"},
                                std::pair{Op::unknown, "a result that the checker does not follow"}};
    for (const auto& [op, cause] : causes)
        if (std::ranges::find(part.terms.list, op, &Term::op) != part.terms.list.end()) return cause;
    return {};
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

Diagnostic report_slip(const Hazard& hazard, const Launch& launch) {
    const Finding finding = hazard.describe({launch, {}});
    return {hazard.rule, hazard.site.where, finding.message, finding.help, site_notes(hazard.site)};
}

Diagnostic report_doubt(const Hazard& hazard, const Terms& terms, const Signature& signature,
                        const Prover& prover, const Launch& launch) {
    Diagnostic doubt{Rule::unproven_access, hazard.site.where, "cannot prove that " + hazard.claim,
                     hazard.advice, site_notes(hazard.site)};
    if (!hazard.describe) return doubt;
    const Slice all = roots_of(hazard, terms, false);
    for (TermId id = 0; id < all.terms.size(); ++id) {
        const Input input = Input::unpack(all.terms[id].value);
        if (all.terms[id].op != Op::input || input.kind != Input::buffer_bytes ||
            prover.range(all.origin[id]).single())
            continue;
        const std::string& name = signature.parameters[input.index].name;
        doubt.message = fmt::format(
            "cannot prove that accesses stay inside '{}': the launch does not give its size", name);
        doubt.help = fmt::format("give its size with --buffer {}=BYTES", name);
        doubt.is_about_argument = true;
        return doubt;
    }
    const std::vector<std::string> missing = missing_inputs(all, signature, prover, launch);
    std::string data = data_in(roots_of(hazard, terms, true));
    if (data.empty() && missing.empty()) data = data_in(all);
    if (!data.empty()) {
        doubt.message += ": it depends on " + data;
    } else if (!missing.empty()) {
        doubt.message += fmt::format(": the launch does not give {}", join_words(missing, "or"));
        doubt.help = fmt::format("give {}, or {}", missing.size() > 1 ? "them" : "it", hazard.advice);
    } else {
        doubt.message += ": it is too hard to decide, or hangs on how the device rounds";
    }
    return doubt;
}

}  // namespace pixvet
