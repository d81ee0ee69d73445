#include "check/symbolic/requirements.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "check/symbolic/spelling.hpp"

namespace pixvet {

Requirements::Requirements(Algebra& algebra, const Needs& assumed) : algebra_(algebra) {
    given_ = algebra.attempt([&] { return algebra.path(no_term).named_facts(); }).value_or(Needs{});
    given_.insert(assumed.begin(), assumed.end());
    const std::optional<Example> example = find_example(algebra.atoms(), given_);
    suits_contracts_ = example.has_value();
    if (example)
        example_ = *example;
    else
        given_.clear();
}

std::optional<Example> Requirements::example_with(const Needs& needs) const {
    Needs all = given_;
    all.insert(needs.begin(), needs.end());
    for (const auto& [need, modes] : needs_) all.insert(need);
    return find_example(algebra_.atoms(), all);
}

Requirements::Modes Requirements::modes_of(TermId reach) const {
    const Terms& terms = algebra_.terms();
    Modes modes;
    if (reach == no_term) return modes;
    for (const TermId id : conjuncts(terms, reach)) {
        const bool outcome = terms[id].op != Op::negation;
        const TermId test = outcome ? id : terms[id].operands[0];
        const auto [a, b, unused] = terms[test].operands;
        if (terms[test].op == Op::eq && terms[a].op == Op::input && terms[b].op == Op::constant &&
            terms[b].value >= 0 &&
            is_any_of(Input::unpack(terms[a].value).kind, Input::scalar, Input::member))
            modes.emplace(test, outcome);
    }
    // Where an argument is known, what it is not says nothing.
    const Modes all = modes;
    std::erase_if(modes, [&](const auto& mode) {
        return !mode.second && std::ranges::any_of(all, [&](const auto& other) {
            return other.second && terms[other.first].operands[0] == terms[mode.first].operands[0];
        });
    });
    return modes;
}

bool Requirements::has(const Needs& needs) const {
    return std::ranges::all_of(needs, [&](const Need& need) { return needs_.contains(need); });
}

bool Requirements::add(const Needs& needs, TermId reach) {
    if (!has(needs)) {
        std::optional<Example> example = example_with(needs);
        if (!example) return false;
        example_ = std::move(*example);
    }
    // A host may pass no buffer for a mode that uses none.
    const Modes modes = modes_of(reach);
    for (const Need& need : needs) {
        Modes& kept = needs_.try_emplace(need, modes).first->second;
        std::erase_if(kept, [&](const auto& mode) { return !modes.contains(mode); });
    }
    return true;
}

bool Requirements::mention(const std::function<bool(Input)>& is_wanted) const {
    const Atoms& atoms = algebra_.atoms();
    return std::ranges::any_of(needs_, [&](const auto& need) {
        return std::ranges::any_of(atoms.leaves(need.first.value),
                                   [&](AtomId id) { return is_wanted(*atoms.input_of(id)); });
    });
}

std::map<Need, Requirements::Modes> Requirements::essential() const {
    const Atoms& atoms = algebra_.atoms();
    std::map<Need, Modes> kept = needs_;
    // Gives what is to stand for the need, beside the others.
    const auto simplify = [&](const Need& need, const Modes& modes) -> std::optional<Needs> {
        Path others = algebra_.path(no_term);
        for (const auto& [other, own] : kept) {
            const AtomId top = atoms.top(other.value);
            if (other != need && std::ranges::includes(modes, own) &&
                (top == atoms.top(need.value) || !atoms.is_buffer_size(top)))
                others.add_need(other);
        }
        if (need.divisor != 0)
            return others.require_multiple(need.value, need.divisor) == Needs{} ? Needs{} : Needs{need};
        if (others.proves(need.value)) return Needs{};
        // As in width * height >= 3 * width.
        for (const AtomId id : need.value.atoms()) {
            const auto [factor, rest] = need.value.divided_by(Polynomial::of(id));
            if (!factor.is_constant() && (rest == 0 || rest == -1) && others.proves(Polynomial::of(id) - 1))
                return Needs{{reduced(factor + rest)}};
        }
        return Needs{need};
    };
    // The longest go first.
    std::multimap<int, Need, std::greater<>> pending;
    for (const auto& [need, modes] : kept) pending.emplace(atoms.length(need.value), need);
    while (!pending.empty()) {
        const Need need = pending.extract(pending.begin()).mapped();
        const Modes modes = kept.at(need);
        const Needs simpler =
            algebra_.attempt([&] { return simplify(need, modes); }, true).value_or(Needs{need});
        if (simpler.contains(need)) continue;
        kept.erase(need);
        for (const Need& one : simpler) {
            const auto [known, is_new] = kept.try_emplace(one, modes);
            std::erase_if(known->second, [&](const auto& mode) { return !modes.contains(mode); });
            if (is_new) pending.emplace(atoms.length(one.value), one);
        }
    }
    return kept;
}

std::vector<std::string> Requirements::spell(const Namer& name) const {
    const Atoms& atoms = algebra_.atoms();
    const Terms& terms = algebra_.terms();
    std::multimap<Atom::Rank, std::string> texts;
    for (const auto& [need, modes] : essential()) {
        std::string text;
        for (const auto& [test, outcome] : modes) {
            const auto [a, b, unused] = terms[test].operands;
            text += fmt::format("{} {} {} || ", name(Input::unpack(terms[a].value)),
                                outcome ? "!=" : "==", terms[b].value);
        }
        texts.emplace(atoms[atoms.top(need.value)].rank, text + spell_need(atoms, need, name));
    }
    std::vector<std::string> list;
    list.reserve(texts.size());
    for (const auto& [rank, text] : texts) list.push_back(text);
    return list;
}

}  // namespace pixvet
