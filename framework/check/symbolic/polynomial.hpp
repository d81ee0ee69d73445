#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <vector>

#include "check/model/range.hpp"

namespace pixvet {

/// One of a polynomial's unknowns. They count from 1.
using AtomId = std::uint16_t;
constexpr AtomId no_atom = 0;

/// Thrown where a polynomial, or the work on one, passes a limit. Nothing is proven then.
struct TooComplex {};

/// Over the integers, without wrapping.
class Polynomial {
public:
    /// The atoms of a product, from the greatest down, and then no_atom.
    using Monomial = std::array<AtomId, 6>;

    struct Part {
        Monomial atoms{};
        Wide factor = 0;

        bool is_constant() const { return atoms[0] == no_atom; }
        auto operator<=>(const Part&) const = default;
    };
    struct Division;

    Polynomial() = default;
    Polynomial(Wide constant);  // NOLINT(google-explicit-constructor): a number is one
    explicit Polynomial(std::vector<Part> parts);
    static Polynomial of(AtomId atom) { return Polynomial({{{atom}, 1}}); }

    /// In lexicographic order, so the constant is first. None has the factor 0.
    const std::vector<Part>& parts() const { return parts_; }
    bool is_constant() const { return parts_.empty() || parts_.back().is_constant(); }
    Wide constant() const { return !parts_.empty() && parts_[0].is_constant() ? parts_[0].factor : 0; }
    /// The one that it equals, or no_atom.
    AtomId sole_atom() const;
    /// Each once.
    std::vector<AtomId> atoms() const;
    bool has(AtomId atom) const;
    /// The greatest common divisor of the factors, without the constant. It is 0 if there are none.
    Wide content() const;

    /// It is the divisor times the quotient, and the remainder. Only a constant is divided in part.
    Division divided_by(const Polynomial& divisor) const;
    Polynomial with(AtomId atom, const Polynomial& value) const;

    auto operator<=>(const Polynomial&) const = default;

private:
    std::vector<Part> parts_;
};

struct Polynomial::Division {
    Polynomial quotient;
    Polynomial remainder;
};

Polynomial operator+(const Polynomial& a, const Polynomial& b);
Polynomial operator-(const Polynomial& a, const Polynomial& b);
Polynomial operator-(const Polynomial& a);
Polynomial operator*(const Polynomial& a, const Polynomial& b);

Wide magnitude(Wide value);
Wide common_divisor(Wide a, Wide b);

/// The simplest polynomial that is not negative just where `value` is not.
Polynomial reduced(const Polynomial& value);

}  // namespace pixvet
