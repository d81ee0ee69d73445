#include <algorithm>
#include <cmath>

#include "check/symbolic/algebra.hpp"

namespace pixvet {
namespace {

/// Stands for infinity, and is beyond every type.
constexpr Wide endless = Wide{1} << 100;
constexpr Bounds anything{-endless, endless};
constexpr Wide modest_size = 16;

Wide endless_product(Wide a, Wide b) {
    Wide product = 0;
    if (__builtin_mul_overflow(a, b, &product)) return (a < 0) == (b < 0) ? endless : -endless;
    return std::clamp(product, -endless, endless);
}

Bounds bounds_of_float(const Range& range) {
    const auto whole = [](double x) { return static_cast<Wide>(std::clamp(x, -0x1p100, 0x1p100)); };
    return range.nan ? anything : Bounds{whole(std::floor(range.low)), whole(std::ceil(range.high))};
}

}  // namespace

Bounds Path::interval(const Polynomial& value, bool is_modest) {
    Bounds sum;
    for (const auto& [atoms, factor] : value.parts()) {
        Bounds product{factor, factor};
        for (const AtomId id : atoms) {
            if (id == no_atom) break;
            const Bounds own = atom_interval(id, is_modest);
            const auto [lo, hi] =
                std::minmax({endless_product(product.lo, own.lo), endless_product(product.lo, own.hi),
                             endless_product(product.hi, own.lo), endless_product(product.hi, own.hi)});
            product = {lo, hi};
        }
        sum.lo = std::min(sum.lo, product.lo) <= -endless
                     ? -endless
                     : std::clamp(sum.lo + product.lo, -endless, endless);
        sum.hi = std::max(sum.hi, product.hi) >= endless ? endless
                                                         : std::clamp(sum.hi + product.hi, -endless, endless);
    }
    return sum;
}

Bounds Path::atom_interval(AtomId id, bool is_modest) {
    if (const auto known = intervals_.find({id, is_modest}); known != intervals_.end()) return known->second;
    Bounds bounds = own_interval(id, is_modest);
    if (is_modest) {
        // A guard ties data to the sizes.
        std::vector<Form> facts = facts_[id];
        const Atom& atom = (*atoms_)[id];
        if (atom.kind == Atom::leaf && algebra_->terms()[atom.term].op == Op::loop_variable &&
            atoms_->loop_of(id) != cut_)
            std::ranges::move(algebra_->loop_facts(id), std::back_inserter(facts));
        for (const Form& fact : facts) {
            const auto [factor, rest] = fact.value.divided_by(Polynomial::of(id));
            if (!factor.is_constant()) continue;
            const Wide most = interval(rest, true).hi;
            if (factor.constant() > 0) bounds.lo = std::clamp(-magnitude(most), bounds.lo, bounds.hi);
            if (factor.constant() < 0) bounds.hi = std::clamp(magnitude(most), bounds.lo, bounds.hi);
        }
    }
    return intervals_[{id, is_modest}] = bounds;
}

/// Only a count that the arguments and sizes decide is small when they are.
Wide Path::modest_iterations(AtomId id) {
    const Terms& terms = algebra_->terms();
    const Slice exit = slice(terms, std::array{terms.loops[atoms_->loop_of(id)].again}, Loops::whole);
    Wide most = modest_size;
    for (const Term& term : exit.terms.list) {
        if (term.type.is_float || (family_of(term.op) == OpFamily::data && term.op != Op::loop_variable) ||
            term.op == Op::table)
            most = endless;
        else if (term.op == Op::constant)
            most = std::max(most, magnitude(term.value));
    }
    if (most == modest_size) return most;
    Wide counted = endless;
    for (const Form& fact : algebra_->loop_facts(id))
        counted = std::min(counted, interval(fact.value + Polynomial::of(id), true).hi);
    return counted == endless ? most : std::max(counted, Wide{0});
}

Bounds Path::own_interval(AtomId id, bool is_modest) {
    const Atom& atom = (*atoms_)[id];
    if (atom.kind == Atom::iteration) return {0, is_modest ? modest_iterations(id) : endless};
    if (atom.is_derived()) {
        const Bounds a = interval(atom.a, is_modest);
        const Bounds b = interval(atom.b, is_modest);
        if (atom.kind == Atom::least) return {std::min(a.lo, b.lo), std::min(a.hi, b.hi)};
        if (atom.kind == Atom::greatest) return {std::max(a.lo, b.lo), std::max(a.hi, b.hi)};
        const Bounds by{std::max<Wide>(b.lo, 1), std::max<Wide>(b.hi, 1)};
        if (atom.kind == Atom::remainder)
            return {std::clamp<Wide>(a.lo, 1 - by.hi, 0), std::clamp<Wide>(a.hi, 0, by.hi - 1)};
        return {a.lo == -endless ? a.lo : a.lo / (a.lo < 0 ? by.lo : by.hi),
                a.hi == endless ? a.hi : a.hi / (a.hi < 0 ? by.hi : by.lo)};
    }

    const Term& term = algebra_->terms()[atom.term];
    const Range& own = range(atom.term);
    if (term.type.is_float) return bounds_of_float(own);
    const Bounds all =
        atom.kind == Atom::unsigned_leaf ? unsigned_bounds(own, term.type) : Bounds{own.lo, own.hi};
    if (!is_modest) return all;
    Bounds small = all;
    if (atom.kind == Atom::choice) {
        const Bounds a = interval(as_signed(term.operands[1]).value, true);
        const Bounds b = interval(as_signed(term.operands[2]).value, true);
        small = {std::min(a.lo, b.lo), std::max(a.hi, b.hi)};
    } else if (is_any_of(term.op, Op::input, Op::work_item) ||
               (term.op == Op::loop_variable && term.loop == cut_)) {
        small = {-modest_size, modest_size};
    }
    return {std::clamp(small.lo, all.lo, all.hi), std::clamp(small.hi, all.lo, all.hi)};
}

}  // namespace pixvet
