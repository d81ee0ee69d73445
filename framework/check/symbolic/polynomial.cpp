#include "check/symbolic/polynomial.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

namespace pixvet {
namespace {

using Monomial = Polynomial::Monomial;

constexpr std::size_t most_parts = 48;
constexpr Wide largest_factor = Wide{1} << 100;

Monomial product_of(const Monomial& a, const Monomial& b) {
    std::array<AtomId, 2 * std::tuple_size_v<Monomial>> all{};
    std::ranges::merge(a, b, all.begin(), std::greater());
    Monomial product{};
    if (all[product.size()] != no_atom) throw TooComplex();
    std::copy_n(all.begin(), product.size(), product.begin());
    return product;
}

std::optional<Monomial> ratio_of(const Monomial& a, const Monomial& b) {
    Monomial ratio{};
    std::size_t kept = 0;
    std::size_t matched = 0;
    for (const AtomId atom : a) {
        if (atom == no_atom) break;
        if (atom == b[matched])
            ++matched;
        else
            ratio[kept++] = atom;
    }
    return matched == b.size() || b[matched] == no_atom ? std::optional(ratio) : std::nullopt;
}

}  // namespace

Polynomial::Polynomial(Wide constant) {
    if (constant != 0) parts_.push_back({{}, constant});
}

Polynomial::Polynomial(std::vector<Part> parts) : parts_(std::move(parts)) {
    std::ranges::sort(parts_, {}, &Part::atoms);
    for (std::size_t i = 1; i < parts_.size(); ++i)
        if (parts_[i].atoms == parts_[i - 1].atoms)
            parts_[i].factor += std::exchange(parts_[i - 1].factor, 0);
    std::erase_if(parts_, [](const Part& part) { return part.factor == 0; });
    if (parts_.size() > most_parts ||
        std::ranges::any_of(parts_, [](const Part& part) { return magnitude(part.factor) > largest_factor; }))
        throw TooComplex();
}

AtomId Polynomial::sole_atom() const {
    const bool is_one = parts_.size() == 1 && parts_[0].factor == 1 && parts_[0].atoms[1] == no_atom;
    return is_one ? parts_[0].atoms[0] : no_atom;
}

std::vector<AtomId> Polynomial::atoms() const {
    std::vector<AtomId> all;
    for (const Part& part : parts_)
        for (const AtomId atom : part.atoms)
            if (atom != no_atom && std::ranges::count(all, atom) == 0) all.push_back(atom);
    return all;
}

bool Polynomial::has(AtomId atom) const {
    return std::ranges::any_of(parts_,
                               [&](const Part& part) { return std::ranges::count(part.atoms, atom) > 0; });
}

Wide Polynomial::content() const {
    Wide divisor = 0;
    for (const Part& part : parts_)
        if (!part.is_constant()) divisor = common_divisor(divisor, part.factor);
    return divisor;
}

Polynomial::Division Polynomial::divided_by(const Polynomial& divisor) const {
    const Part& lead = divisor.parts_.back();
    std::vector<Part> quotient;
    std::vector<Part> remainder;
    for (Polynomial rest = *this; !rest.parts_.empty();) {
        Part part = rest.parts_.back();
        const std::optional<Monomial> ratio = ratio_of(part.atoms, lead.atoms);
        rest.parts_.pop_back();
        if (ratio && (part.is_constant() || part.factor % lead.factor == 0)) {
            quotient.push_back({*ratio, part.factor / lead.factor});
            part.factor %= lead.factor;
            if (divisor.parts_.size() > 1)
                rest = rest - Polynomial({quotient.back()}) * (divisor - Polynomial({lead}));
        }
        remainder.push_back(part);
    }
    return {Polynomial(std::move(quotient)), Polynomial(std::move(remainder))};
}

Polynomial Polynomial::with(AtomId atom, const Polynomial& value) const {
    if (!has(atom)) return *this;
    const auto [factor, rest] = divided_by(of(atom));
    return factor.with(atom, value) * value + rest;
}

Polynomial operator+(const Polynomial& a, const Polynomial& b) {
    std::vector<Polynomial::Part> parts;
    parts.reserve(a.parts().size() + b.parts().size());
    std::ranges::merge(a.parts(), b.parts(), std::back_inserter(parts));
    return Polynomial(std::move(parts));
}

Polynomial operator-(const Polynomial& a) {
    return a * -1;
}

Polynomial operator-(const Polynomial& a, const Polynomial& b) {
    return a + -b;
}

Polynomial operator*(const Polynomial& a, const Polynomial& b) {
    std::vector<Polynomial::Part> parts;
    parts.reserve(a.parts().size() * b.parts().size());
    for (const Polynomial::Part& x : a.parts()) {
        for (const Polynomial::Part& y : b.parts()) {
            if (magnitude(x.factor) > largest_factor / magnitude(y.factor)) throw TooComplex();
            parts.push_back({product_of(x.atoms, y.atoms), x.factor * y.factor});
        }
    }
    return Polynomial(std::move(parts));
}

Wide magnitude(Wide value) {
    return value < 0 ? -value : value;
}

Wide common_divisor(Wide a, Wide b) {
    while (b != 0) a = std::exchange(b, a % b);
    return magnitude(a);
}

Polynomial reduced(const Polynomial& value) {
    const Wide divisor = value.content();
    if (divisor <= 1) return value;
    return (value - value.constant()).divided_by(divisor).quotient + divide_down(value.constant(), divisor);
}

}  // namespace pixvet
