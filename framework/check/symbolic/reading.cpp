// Terms as polynomials. Sums and products are right modulo their type, so only a value that is compared,
// divided or widened must be shown to fit.

#include <algorithm>
#include <bit>
#include <cmath>

#include "check/symbolic/algebra.hpp"

namespace pixvet {
namespace {

/// Those of a float's significand, and of a factor of mul24().
constexpr int exact_bits = 24;

bool is_within(Bounds bounds, Wide least, Wide beyond) {
    return bounds.lo >= least && bounds.hi < beyond;
}

}  // namespace

bool Path::fits(const Polynomial& value, int bits) {
    // A hash multiplies by more, and is meant to wrap.
    constexpr Wide largest_stride = 1 << 15;
    const Wide half = Wide{1} << (bits - 1);
    if (is_within(interval(value), -half, half)) return true;
    const auto is_hashed = [&](const Polynomial::Part& part) {
        return bits < 64 && !part.is_constant() && magnitude(part.factor) > largest_stride;
    };
    if (bits < exact_bits || std::ranges::any_of(value.parts(), is_hashed) ||
        !is_within(interval(value, true), -half, half))
        return false;
    algebra_->assume_no_overflow();
    return true;
}

Form Path::form(TermId id) {
    if (const auto known = forms_.find(id); known != forms_.end()) return known->second;
    const Term& term = algebra_->terms()[id];
    algebra_->spend(1);
    std::optional<Form> value;
    // An argument keeps its name even where a test fixes it.
    if (term.op == Op::input)
        value = {atoms_->of_input(id)};
    else
        value = range(id).single() ? Form{range(id).lo} : read(term, id);
    return forms_[id] = value ? *value : Form{atoms_->make(Atom::leaf, id)};
}

Form Path::as_signed(TermId id) {
    if (range(id).single() && algebra_->terms()[id].op != Op::input) return {range(id).lo};
    Form value = form(id);
    return fits(value.value, algebra_->terms()[id].type.bits) ? value : Form{atoms_->make(Atom::leaf, id)};
}

Form Path::as_unsigned(TermId id) {
    const Type type = algebra_->terms()[id].type;
    if (range(id).lo >= 0) return as_signed(id);
    if (range(id).single()) return {unsigned_bounds(range(id), type).lo};
    Form value = form(id);
    if (is_within(interval(value.value), 0, Wide{1} << type.bits)) return value;
    if (fits(value.value, type.bits))
        if (const std::optional<Needs> needs = require(value.value)) return value.to(value.value, *needs);
    return {atoms_->make(Atom::unsigned_leaf, id)};
}

std::optional<Form> Path::margin(TermId comparison, bool outcome) {
    const Term& term = algebra_->terms()[comparison];
    if (!is_any_of(term.op, Op::slt, Op::ult, Op::flt, Op::fle)) return std::nullopt;
    const auto operand = [&](int i) -> std::optional<Form> {
        if (term.operand_type.is_float) return read_whole_float(term.operands[i]);
        return term.op == Op::slt ? as_signed(term.operands[i]) : as_unsigned(term.operands[i]);
    };
    const std::optional<Form> lesser = operand(outcome ? 0 : 1);
    const std::optional<Form> greater = operand(outcome ? 1 : 0);
    if (!lesser || !greater) return std::nullopt;
    return greater->to(greater->value - lesser->value - (outcome != (term.op == Op::fle) ? 1 : 0),
                       lesser->needs);
}

std::optional<Form> Path::read(const Term& term, TermId id) {
    const auto [a, b, unused] = term.operands;
    const auto of_both = [](const Form& x, const Form& y, auto operation) {
        return x.to(operation(x.value, y.value), y.needs);
    };
    switch (term.op) {
        case Op::add: return of_both(form(a), form(b), std::plus());
        case Op::sub: return of_both(form(a), form(b), std::minus());
        case Op::mul: return of_both(form(a), form(b), std::multiplies());
        case Op::trunc: return form(a);
        case Op::sext: return as_signed(a);
        case Op::zext: return as_unsigned(a);
        case Op::smin:
        case Op::smax:
        case Op::umin:
        case Op::umax: {
            const bool is_signed = is_any_of(term.op, Op::smin, Op::smax);
            const Form x = is_signed ? as_signed(a) : as_unsigned(a);
            const Form y = is_signed ? as_signed(b) : as_unsigned(b);
            const Atom::Kind kind = is_any_of(term.op, Op::smin, Op::umin) ? Atom::least : Atom::greatest;
            return x.to(extreme(kind, x.value, y.value), y.needs);
        }
        case Op::sdiv:
        case Op::udiv:
        case Op::srem:
        case Op::urem:
        case Op::ashr: return read_division(term);
        case Op::bit_and:
        case Op::bit_or:
        case Op::bit_xor: return read_mask(term, id);
        case Op::select: return read_choice(term, id);
        case Op::to_signed:
        case Op::to_unsigned: {
            Form whole = read_rounded(a, id, id);
            const AtomId atom = whole.value.sole_atom();
            const bool is_opaque =
                atom != no_atom && (*atoms_)[atom].kind == Atom::leaf && !atoms_->input_of(atom);
            if (is_opaque || !fits(whole.value, term.type.bits) ||
                (term.op == Op::to_unsigned && !proves(whole.value)))
                return std::nullopt;
            return whole;
        }
        case Op::loop_variable: return term.loop == cut_ ? std::nullopt : algebra_->closed_form(id);
        case Op::exit: return algebra_->final_value(id);
        default: return std::nullopt;
    }
}

std::optional<Form> Path::read_division(const Term& term) {
    const auto [a, b, unused] = term.operands;
    const bool is_signed = !is_any_of(term.op, Op::udiv, Op::urem);
    Form dividend = is_signed ? as_signed(a) : as_unsigned(a);
    Form divisor = is_signed ? as_signed(b) : as_unsigned(b);
    if (term.op == Op::ashr) {  // it rounds down
        if (!range(b).single() || range(b).lo < 0 || range(b).lo >= term.type.bits) return std::nullopt;
        const std::optional<Needs> needs = require(dividend.value);
        if (!needs) return std::nullopt;
        divisor = {Wide{1} << range(b).lo, *needs};
    }
    const std::optional<Needs> needs = require(divisor.value - 1);
    if (!needs || (divisor.value.is_constant() && divisor.value.constant() < 1)) return std::nullopt;
    dividend = dividend.to(dividend.value, *needs);
    return dividend.to(is_any_of(term.op, Op::srem, Op::urem)
                           ? atoms_->derive(Atom::remainder, dividend.value, divisor.value)
                           : quotient(dividend.value, divisor.value),
                       divisor.needs);
}

std::optional<Form> Path::read_mask(const Term& term, TermId id) {
    for (const auto& [a, b] :
         {std::pair(term.operands[0], term.operands[1]), {term.operands[1], term.operands[0]}}) {
        const Range& mask = range(b);
        if (term.op == Op::bit_xor && mask == Range::exactly(-1)) return form(a).to(-1 - form(a).value);
        if (term.op == Op::bit_or && mask.lo >= 0 && mask.hi >> range(a).zeros == 0)
            return form(a).to(form(a).value + form(b).value, form(b).needs);
        if (term.op != Op::bit_and) continue;
        const bool rounds_down =
            mask.single() && mask.lo < 0 && std::has_single_bit(0 - static_cast<std::uint64_t>(mask.lo));
        const Form kept = as_signed(rounds_down ? a : b);
        if (!rounds_down && (mask.single() || atoms_->sharing(kept.value) != Sharing::named)) continue;
        const std::optional<Needs> needs = require(kept.value);
        if (!needs) continue;
        if (rounds_down) return kept.to(quotient(kept.value, -Wide{mask.lo}) * -Wide{mask.lo}, *needs);
        return kept.to(atoms_->derive(Atom::least, atoms_->make(Atom::unsigned_leaf, id), kept.value),
                       *needs);
    }
    return std::nullopt;
}

bool Path::are_24_bit_factors(TermId condition, Needs& needs) {
    const Terms& terms = algebra_->terms();
    return std::ranges::all_of(conjuncts(terms, condition), [&](TermId test) {
        if (terms[test].op != Op::ult || range(terms[test].operands[1]) != Range::exactly(1 << exact_bits))
            return false;
        // A factor with a sign has half of that added.
        const Form shifted = form(terms[test].operands[0]);
        const Wide half = 1 << (exact_bits - 1);
        const bool has_sign = shifted.value.constant() > half / 2;
        const std::optional<Needs> more = has_sign ? Needs{} : require(shifted.value);
        if (!more || !fits(has_sign ? shifted.value - half : shifted.value, exact_bits)) return false;
        needs = shifted.to({}, needs).to({}, *more).needs;
        return true;
    });
}

std::optional<Form> Path::read_choice(const Term& term, TermId id) {
    const auto [condition, then, otherwise] = term.operands;
    const auto operand = [&](bool outcome) { return term.operands[outcome ? 1 : 2]; };
    if (const std::optional<bool> outcome = outcome_of(condition)) return form(operand(*outcome));
    // A built-in's result is unknown for arguments that it does not take.
    for (const bool outcome : {true, false}) {
        if (algebra_->terms()[operand(!outcome)].op != Op::unknown) continue;
        std::optional<Needs> needs = Needs{};
        if (!outcome || !are_24_bit_factors(condition, *needs)) needs = establish(condition, outcome);
        if (needs) return form(operand(outcome)).to(form(operand(outcome)).value, *needs);
    }
    return Form{atoms_->make(Atom::choice, id)};
}

std::optional<Form> Path::read_whole_float(TermId id) {
    const Term& term = algebra_->terms()[id];
    const auto [a, b, unused] = term.operands;
    std::optional<Form> value;
    if (term.type.bits < 32) return value;
    if (const Range& own = range(id); own.single() && std::abs(own.low) <= 1 << exact_bits)
        return own.low == std::floor(own.low) ? std::optional(Form{static_cast<Wide>(own.low)})
                                              : std::nullopt;
    if (term.op == Op::from_signed) value = as_signed(a);
    if (term.op == Op::from_unsigned) value = as_unsigned(a);
    if (is_any_of(term.op, Op::fneg, Op::fadd, Op::fconvert)) value = read_whole_float(a);
    if (value && term.op == Op::fneg) value->value = -value->value;
    if (value && term.op == Op::fadd) {
        const std::optional<Form> other = read_whole_float(b);
        value = other ? std::optional(value->to(value->value + other->value, other->needs)) : std::nullopt;
    }
    return value && fits(value->value, exact_bits + 1) ? value : std::nullopt;
}

/// Rounding keeps order and whole numbers, so it can be moved inside a clamp. A NaN counts as an infinity
/// there.
Form Path::read_rounded(TermId id, TermId user, TermId conversion) {
    if (std::optional<Form> whole = read_whole_float(id)) return *whole;
    const Term& term = algebra_->terms()[id];
    const auto [a, b, c] = term.operands;
    if (term.op == Op::fround) return read_rounded(a, id, conversion);
    if (is_any_of(term.op, Op::fmin, Op::fmax) && !range(id).nan) {
        const Form x = read_rounded(a, id, conversion);
        const Form y = read_rounded(b, id, conversion);
        return x.to(atoms_->derive(term.op == Op::fmin ? Atom::least : Atom::greatest, x.value, y.value),
                    y.needs);
    }
    for (const bool outcome : {true, false}) {
        if (term.op != Op::select || algebra_->terms()[outcome ? c : b].op != Op::unknown) continue;
        if (const std::optional<Needs> needs = establish(a, outcome)) {
            const Form chosen = read_rounded(outcome ? b : c, user, conversion);
            return chosen.to(chosen.value, *needs);
        }
    }
    return {atoms_->make(Atom::leaf, id, Wide{user} << 32 | conversion)};
}

}  // namespace pixvet
