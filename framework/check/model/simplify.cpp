// The Builder's identities on integers. Each holds for all values, under wrapping.

#include <bit>

#include "check/model/builder.hpp"

namespace pixvet {

/// A flag is a boolean kept in an integer, as OpenCL's comparisons give them: a choice of two constants.
bool Builder::is_flag(TermId id) const {
    const Term& term = terms_[id];
    return term.op == Op::select && constant(term.operands[1]) && constant(term.operands[2]);
}

TermId Builder::simplify_flags(Op op, Type type, TermId a, TermId b) {
    if (is_flag(a) && (b == no_term || constant(b))) {
        const auto [condition, then, otherwise] = terms_[a].operands;
        const TermId first = make(op, type, then, b);
        return select(condition, first, make(op, type, otherwise, b));
    }
    if (b == no_term || !is_flag(b) || !(constant(a) || is_flag(a))) return no_term;
    const auto [condition, then, otherwise] = terms_[b].operands;
    const TermId first = make(op, type, a, then);
    const TermId second = make(op, type, a, otherwise);
    if (constant(a) || type == bool1) return select(condition, first, second);

    // Two flags give a flag again if the four outcomes have two values, as with & and |.
    const auto outcomes = [&](TermId id) {
        return is_flag(id) ? terms_[id].operands : std::array{boolean(true), id, id};
    };
    const auto x = outcomes(first);
    const auto y = outcomes(second);
    const TermId one = x[1];
    const TermId other = x[2] != one ? x[2] : y[1] != one ? y[1] : y[2];
    for (const TermId outcome : {x[1], x[2], y[1], y[2]})
        if (!constant(outcome) || (outcome != one && outcome != other)) return no_term;
    const TermId first_is_one = make(Op::eq, first, one);
    return select(select(condition, first_is_one, make(Op::eq, second, one)), one, other);
}

TermId Builder::simplify_with_constant(Op op, TermId a, std::int64_t b) {
    const Term term = terms_[a];
    const auto number = [&](std::uint64_t value) {
        return integer(static_cast<std::int64_t>(value), term.type);
    };
    const auto bits = static_cast<std::uint64_t>(b);
    const bool is_shift = b >= 0 && b < term.type.bits;
    switch (op) {
        case Op::add:
            if (term.op == Op::add && constant(term.operands[1]))
                return make(Op::add, term.operands[0], number(bits + *constant(term.operands[1])));
            return b == 0 ? a : no_term;
        case Op::sub: return make(Op::add, a, number(0 - bits));
        case Op::mul: return b == 0 ? number(0) : b == 1 ? a : no_term;
        case Op::sdiv:
        case Op::udiv: return b == 1 ? a : no_term;
        case Op::shl: return is_shift ? make(Op::mul, a, number(std::uint64_t{1} << b)) : no_term;
        case Op::lshr: return is_shift ? make(Op::udiv, a, number(std::uint64_t{1} << b)) : no_term;
        case Op::bit_and:
            if (b == 0 || b == -1) return b == 0 ? number(0) : a;
            return b > 0 && std::has_single_bit(bits + 1) ? make(Op::urem, a, number(bits + 1)) : no_term;
        case Op::bit_or:
        case Op::bit_xor:
        case Op::ashr: return b == 0 ? a : no_term;
        default: return no_term;
    }
}

/// x / n * n + x % n is x, if n is the size of a work-group and so not zero.
TermId Builder::simplify_sum(TermId a, TermId b) {
    const Term& rest = terms_[b];
    if (rest.op != Op::urem || terms_[a].op != Op::mul) return no_term;
    const Term& divisor = terms_[rest.operands[1]];
    if (divisor.op != Op::input || Input::unpack(divisor.value).kind != Input::local_size) return no_term;
    const auto& factors = terms_[a].operands;
    const Term& whole = terms_[factors[0] == rest.operands[1] ? factors[1] : factors[0]];
    const bool has_divisor = factors[0] == rest.operands[1] || factors[1] == rest.operands[1];
    return has_divisor && whole.op == Op::udiv && whole.operands == rest.operands ? rest.operands[0]
                                                                                  : no_term;
}

/// Clang writes `c ? x : y` on vectors as (x & flag) | (y & ~flag).
TermId Builder::simplify_bit_choice(TermId a, TermId b) {
    const Term x = terms_[a];
    const Term y = terms_[b];
    if (x.op != Op::select || y.op != Op::select || x.operands[0] != y.operands[0]) return no_term;
    if (constant(x.operands[2]) == 0 && constant(y.operands[1]) == 0)
        return select(x.operands[0], x.operands[1], y.operands[2]);
    if (constant(x.operands[1]) == 0 && constant(y.operands[2]) == 0)
        return select(x.operands[0], y.operands[1], x.operands[2]);
    return no_term;
}

/// Sizes and ids are 64-bit in OpenCL C, and most kernels cut them down to int after a little arithmetic.
TermId Builder::simplify_truncation(TermId a, Type type) {
    const Term term = terms_[a];
    if (term.op == Op::sext || term.op == Op::zext)
        return resize(term.operands[0], type, term.op == Op::sext);
    const auto is_narrow = [&](const auto& self, TermId id, int depth) -> bool {
        const Term& part = terms_[id];
        if (part.op == Op::constant || part.op == Op::sext || part.op == Op::zext) return true;
        const bool is_ring = part.op == Op::add || part.op == Op::sub || part.op == Op::mul;
        return is_ring && depth > 0 && self(self, part.operands[0], depth - 1) &&
               self(self, part.operands[1], depth - 1);
    };
    if (!is_narrow(is_narrow, a, 4)) return no_term;
    const TermId first = make(Op::trunc, type, term.operands[0]);
    return make(term.op, first, make(Op::trunc, type, term.operands[1]));
}

TermId Builder::simplify(Op op, Type type, TermId a, TermId b) {
    if (const TermId folded = simplify_flags(op, type, a, b); folded != no_term) return folded;
    if (constant(b) && !constant(a)) return simplify_with_constant(op, a, *constant(b));
    switch (op) {
        case Op::add: return simplify_sum(a, b) != no_term ? simplify_sum(a, b) : simplify_sum(b, a);
        case Op::sub:
            if (a == b) return integer(0, type);
            if (terms_[a].op == Op::add && terms_[a].operands[0] == b) return terms_[a].operands[1];
            if (terms_[a].op == Op::add && terms_[a].operands[1] == b) return terms_[a].operands[0];
            return no_term;
        case Op::bit_and:
            for (const auto& [flag, value] : {std::pair(a, b), std::pair(b, a)}) {
                const auto [condition, then, otherwise] = terms_[flag].operands;
                if (!is_flag(flag) || (*constant(then) ^ *constant(otherwise)) != -1) continue;
                const TermId first = make(op, value, then);
                return select(condition, first, make(op, value, otherwise));
            }
            return no_term;
        case Op::bit_or: return simplify_bit_choice(a, b);
        case Op::trunc: return simplify_truncation(a, type);
        case Op::eq: return a == b ? boolean(true) : no_term;
        case Op::slt:
        case Op::ult: return a == b ? boolean(false) : no_term;
        default: return no_term;
    }
}

}  // namespace pixvet
