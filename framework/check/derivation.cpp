#include "check/derivation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "check/argument_text.hpp"
#include "check/proof/narrow.hpp"
#include "check/symbolic/overlap.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

/// What the terms can be where the condition holds, joined over its alternatives. Empty if it never does.
std::vector<Range> ranges_where(const Terms& terms, TermId condition, std::vector<Range> ranges) {
    if (const Term& term = terms[condition]; term.op == Op::disjunction) {
        std::vector<Range> one = ranges_where(terms, term.operands[0], ranges);
        const std::vector<Range> other = ranges_where(terms, term.operands[1], ranges);
        if (one.empty() || other.empty()) return one.empty() ? other : one;
        std::ranges::transform(one, other, one.begin(), join);
        return one;
    }
    Budget unlimited(0);
    return assume(terms, condition, ranges, unlimited) ? ranges : std::vector<Range>{};
}

std::string describe_example(const Launch& launch) {
    std::vector<std::string> parts;
    for (const auto& [name, argument] : launch.arguments) {
        if (const auto* buffer = std::get_if<BufferArgument>(&argument))
            parts.push_back(fmt::format("{} bytes in '{}'", buffer->bytes, name));
        if (const auto* number = std::get_if<NumberArgument>(&argument);
            number != nullptr && !number->type.element.is_float)
            parts.push_back(fmt::format("{}={}", name, to_string(*number)));
    }
    return "the contract allows this launch, with " + join_words(parts, "and");
}

}  // namespace

AssumedSizes within_contracts(const Summary& summary, const Launch& launch, AssumedSizes limits) {
    if (summary.contracts.empty()) return limits;
    std::vector<TermId> roots;
    roots.reserve(summary.contracts.size());
    for (const Contract& contract : summary.contracts) roots.push_back(contract.holds);
    const Slice part = slice(summary.terms, roots, Loops::cut);
    const std::vector<Range> before = Prover(part.terms, summary.signature, launch, limits).invariants();
    std::vector<Range> ranges = before;
    for (const TermId root : roots)
        for (const TermId clause : conjuncts(part.terms, part.find(root)))
            if (ranges = ranges_where(part.terms, clause, ranges); ranges.empty()) return limits;
    for (TermId id = 0; id < part.terms.size(); ++id)
        if (part.terms[id].op == Op::input && ranges[id] != before[id])
            limits.inputs[part.terms[id].value] = ranges[id];
    return limits;
}

Derivation::Derivation(const Summary& original, const ProofObligations& obligations, const Prover& prover,
                       const Launch& launch, const Assumptions& assumptions, bool ties_sizes)
    : original_(original),
      obligations_(obligations),
      prover_(prover),
      launch_(launch),
      assumptions_(assumptions),
      ties_sizes_(ties_sizes),
      algebra_(obligations.summary(), obligations.group(), prover),
      requirements_(algebra_, assumed_needs()),
      has_contradiction_(algebra_.attempt(
          [&] { return algebra_.path(no_term).is_impossible() ? std::optional(Needs{}) : std::nullopt; })) {}

/// That the range covers the main image.
Needs Derivation::assumed_needs() {
    Needs needs;
    const Terms& terms = obligations_.terms();
    for (TermId id = 0; id < terms.size() && assumptions_.has_range(); ++id)
        for (const int axis : {0, 1})
            if (terms[id].op == Op::input &&
                terms[id].value == Input::image_side(axis, assumptions_.main_image()).packed())
                needs.insert({algebra_.global_size(axis) - algebra_.atoms().of_input(id)});
    return needs;
}

const std::optional<Needs>& Derivation::needs_of(const Hazard& hazard) {
    const TermId goal = hazard.questions[0].goal;
    const auto [known, is_new] = needs_.try_emplace(goal);
    if (is_new && is_guardable(hazard.rule)) known->second = algebra_.refute(hazard.site.reach, goal);
    return known->second;
}

bool Derivation::settles_at_once(const Hazard& hazard) {
    const TermId goal = hazard.questions[0].goal;
    if (prover_.range(goal).is_false()) return true;
    if (!is_guardable(hazard.rule)) return false;
    const std::vector<TermId>& shown = hazard.questions[0].shown;
    const bool lacks_size = hazard.rule == Rule::buffer_out_of_bounds && !shown.empty() &&
                            prover_.terms()[shown.back()].op == Op::input &&
                            !prover_.range(shown.back()).single();
    if (!lacks_size && prover_.refutes(goal, prover_.all_items())) return true;
    const std::optional<Needs>& needs = needs_of(hazard);
    return needs &&
           (needs->empty() || ((lacks_size || hazard.rule == Rule::misaligned_access) && settles(hazard)));
}

/// Images that are taken to be alike may not be asked to differ. Nor may any be asked for a few pixels more
/// than the others, since that is a slip in a guard or at a border.
bool Derivation::suits_images(const Need& need) {
    constexpr Wide widest_margin = 4096;
    const Atoms& atoms = algebra_.atoms();
    const auto is_size = [&](AtomId id) {
        const Input input = *atoms.input_of(id);
        return input.is_image_side() || input.kind == Input::global_size ||
               assumptions_.is_named_as_size(input);
    };
    const std::vector<AtomId> leaves = atoms.leaves(need.value);
    if (magnitude(need.value.constant()) > widest_margin) return false;
    if (ties_sizes_)
        return std::ranges::count_if(leaves, is_size) <= 1 &&
               std::ranges::none_of(leaves, [&](AtomId id) { return atoms.input_of(id)->is_of_range(); });
    const auto at = [&](Wide size) {
        return atoms.evaluate(need.value, [&](AtomId id) { return is_size(id) ? size : 0; });
    };
    return !std::ranges::all_of(leaves, is_size) || at(96) >= 0 || at(96) != at(192);
}

bool Derivation::settles(const Hazard& hazard) {
    const std::optional<Needs>& needs = needs_of(hazard);
    if (!needs) return false;
    if (hazard.guard && hazard.guard->kind == RuntimeGuard::image_access &&
        !std::ranges::all_of(*needs, [&](const Need& need) { return suits_images(need); }))
        return false;
    return shows_fault(hazard, *needs) || requirements_.add(*needs, hazard.site.reach);
}

/// A contract that gives a buffer's size is meant to be enough.
bool Derivation::shows_fault(const Hazard& hazard, Needs needs) {
    const Atoms& atoms = algebra_.atoms();
    const auto is_stated = [&](const Need& need) {
        const AtomId top = atoms.top(need.value);
        return atoms.is_buffer_size(top) &&
               std::ranges::any_of(obligations_.summary().contracts, [&](const Contract& one) {
                   return slice(prover_.terms(), std::array{one.holds}, Loops::cut).find(atoms[top].term) !=
                          no_term;
               });
    };
    if (std::erase_if(needs, is_stated) == 0) return false;
    if (std::ranges::any_of(faults_,
                            [&](const Diagnostic& d) { return is_same_place(d.where, hazard.site.where); }))
        return true;
    const std::optional<Example> values = requirements_.example_with(needs);
    const Launch example = assumptions_.example_of(values.value_or(Example{}), launch_);
    if (!values || !allows(example, true)) return false;

    const ProofObligations plain(original_);
    const auto is_same = [&](const Hazard& other) {
        return other.rule == hazard.rule && other.guard == hazard.guard;
    };
    Findings findings;
    plain.find_hazards(Prover(plain.terms(), original_.signature, example), example, {}, findings,
                       {is_same, false});
    for (Diagnostic& fault : findings.diagnostics) {
        std::erase_if(fault.notes,
                      [](const std::string& note) { return note.starts_with("the launch passes"); });
        fault.notes.push_back(describe_example(example));
        faults_.push_back(fault);
    }
    return !findings.diagnostics.empty();
}

bool Derivation::allows(const Launch& launch, bool is_sure) const {
    for (int axis = 0; is_sure && launch.range && launch.range->local && axis < 3; ++axis)
        if (launch.range->global[axis] % (*launch.range->local)[axis] != 0) return false;
    if (original_.contracts.empty()) return true;
    const Prover prover(original_.terms, original_.signature, launch);
    return std::ranges::all_of(original_.contracts, [&](const Contract& contract) {
        return is_sure ? prover.range(contract.holds).is_true() : !prover.range(contract.holds).is_false();
    });
}

bool Derivation::settles(const AccessPair& pair) {
    if (is_to_image(*pair.later)) return false;
    const MemoryAccess& a = *pair.earlier;
    const MemoryAccess& b = *pair.later;
    const auto [known, is_new] = pairs_.try_emplace(
        {a.site.reach, a.offset, a.bytes, b.site.reach, b.offset, b.bytes, pair.is_ordered_in_group ? 1 : 0});
    if (!is_new) return known->second;
    const std::optional<Needs> needs = keep_apart(algebra_, obligations_.scene(prover_, launch_), pair);
    return known->second = needs && requirements_.add(*needs);
}

bool Derivation::settles_local_races() {
    const std::optional<Needs> needs = keep_apart_in_groups(algebra_, obligations_.scene(prover_, launch_));
    return needs && requirements_.add(*needs);
}

bool Derivation::settles(const PartialOperation& operation, bool may_add) {
    const std::optional<Needs> needs = algebra_.refute(operation.site.reach, operation.fails);
    return needs && (may_add || requirements_.has(*needs)) && requirements_.add(*needs);
}

}  // namespace pixvet
