#include "check/symbolic/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pixvet {
namespace {

class Speller {
public:
    Speller(const Atoms& atoms, const std::function<std::string(Input)>& name) : atoms_(atoms), name_(name) {}

    std::string inequality(const Polynomial& value) const {
        const AtomId top = atoms_.top(value);
        const auto [factor, rest] = value.divided_by(Polynomial::of(top));
        if (atoms_.is_buffer_size(top) && factor == 1)
            return fmt::format("{} >= {}", atom(top, false), factored(-rest));

        std::vector<Polynomial::Part> parts = value.parts();
        std::erase_if(parts,
                      [](const Polynomial::Part& part) { return part.is_constant() || part.factor < 0; });
        const Polynomial greater(parts);
        const Polynomial lesser = greater - value;
        if (greater == Polynomial())
            return fmt::format("{} <= {}", sum(lesser - lesser.constant()), -lesser.constant());
        if (lesser.constant() == 1 && !lesser.is_constant())
            return fmt::format("{} > {}", sum(greater), sum(lesser - 1));
        return fmt::format("{} >= {}", sum(greater), sum(lesser));
    }

    std::string operand(const Polynomial& value) const {
        const bool is_simple = value.is_constant() || value.sole_atom() != no_atom;
        return value.sole_atom() != no_atom ? atom(value.sole_atom(), true)
               : is_simple                  ? sum(value)
                                            : '(' + sum(value) + ')';
    }

private:
    std::string factored(const Polynomial& value) const {
        const Wide factor = common_divisor(value.content(), value.constant());
        if (value.parts().size() < 2 || factor == 1) return sum(value);
        return fmt::format("{} * ({})", factor, sum(value.divided_by(factor).quotient));
    }

    /// Products first, then what is subtracted, and the constant last.
    std::string sum(const Polynomial& value) const {
        std::vector<Polynomial::Part> parts = value.parts();
        std::ranges::sort(parts, {}, [&](const Polynomial::Part& part) {
            return std::tuple(part.is_constant(), part.factor < 0, std::ranges::count(part.atoms, no_atom),
                              atoms_[part.atoms[0]].rank);
        });
        if (parts.size() > 1 && parts[0].factor < 0 && parts.back().factor > 0)
            std::ranges::rotate(parts, parts.end() - 1);
        std::string text;
        for (const Polynomial::Part& part : parts)
            text += (text.empty()      ? part.factor < 0 ? "-" : ""
                     : part.factor < 0 ? " - "
                                       : " + ") +
                    product(part);
        return text.empty() ? "0" : text;
    }

    std::string product(const Polynomial::Part& part) const {
        std::vector<AtomId> ids(part.atoms.begin(), std::ranges::find(part.atoms, no_atom));
        std::ranges::sort(ids, {}, [&](AtomId id) { return atoms_[id].rank; });
        std::vector<std::string> factors;
        if (magnitude(part.factor) != 1 || ids.empty())
            factors.push_back(fmt::format("{}", magnitude(part.factor)));
        const bool is_alone = factors.size() + ids.size() == 1 && part.factor > 0;
        for (const AtomId id : ids) factors.push_back(atom(id, !is_alone));
        return fmt::format("{}", fmt::join(factors, " * "));
    }

    std::string atom(AtomId id, bool binds_tightly) const {
        const Atom& own = atoms_[id];
        if (!own.is_derived()) return name_(*atoms_.input_of(id));
        if (own.kind < Atom::quotient)
            return fmt::format("{}({}, {})", own.kind == Atom::least ? "min" : "max", sum(own.a), sum(own.b));
        const std::optional<Input> range = atoms_.input_of(own.a.sole_atom());
        const std::optional<Input> group = atoms_.input_of(own.b.sole_atom());
        if (own.kind == Atom::quotient && range && group && range->kind == Input::global_size &&
            group->kind == Input::local_size && range->index == group->index)
            return fmt::format("get_num_groups({})", range->index);
        const std::string text =
            fmt::format("{} {} {}", operand(own.a), own.kind == Atom::quotient ? '/' : '%', operand(own.b));
        return binds_tightly ? '(' + text + ')' : text;
    }

    const Atoms& atoms_;
    const std::function<std::string(Input)>& name_;
};

}  // namespace

std::string spell_need(const Atoms& atoms, const Need& need, const std::function<std::string(Input)>& name) {
    const Speller speller(atoms, name);
    if (need.divisor != 0) return fmt::format("{} % {} == 0", speller.operand(need.value), need.divisor);
    return speller.inequality(need.value);
}

}  // namespace pixvet
