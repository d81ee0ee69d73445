#include <algorithm>
#include <bit>
#include <functional>

#include "check/model/evaluate.hpp"

namespace pixvet {
namespace {

/// For an operation whose extremes are at the ends of its operands.
template <class Operation>
Range over_corners(Bounds a, Bounds b, Type type, int zeros, Operation operation) {
    const auto [lo, hi] = std::minmax(
        {operation(a.lo, b.lo), operation(a.lo, b.hi), operation(a.hi, b.lo), operation(a.hi, b.hi)});
    return Range::wrapping(lo, hi, type, zeros);
}

Bounds signed_bounds(const Range& range) {
    return {range.lo, range.hi};
}

bool is_defined_division(Bounds a, Bounds b, Type type) {
    const bool overflows = a.lo == Range::all(type).lo && b.lo <= -1 && b.hi >= -1;
    return !overflows && (b.lo > 0 || b.hi < 0);
}

Range quotient(Bounds a, Bounds b, Type type) {
    if (!is_defined_division(a, b, type)) return Range::all(type);
    return over_corners(a, b, type, 0, [](Wide x, Wide y) { return x / y; });
}

Range remainder(Bounds a, Bounds b, Type type, int zeros) {
    if (!is_defined_division(a, b, type)) return Range::all(type);
    if (b.lo == b.hi && a.lo / b.lo == a.hi / b.lo)
        return Range::wrapping(a.lo % b.lo, a.hi % b.lo, type, zeros);
    const Wide most = std::max(b.hi, -b.lo) - 1;
    return Range::wrapping(std::clamp<Wide>(a.lo, -most, 0), std::clamp<Wide>(a.hi, 0, most), type, zeros);
}

Range shifted(Op op, const Range& a, const Range& count, Type type) {
    if (count.lo < 0 || count.hi >= type.bits) return Range::all(type);
    if (op == Op::shl)
        return over_corners(signed_bounds(a), signed_bounds(count), type,
                            a.zeros + static_cast<int>(count.lo),
                            [](Wide x, Wide n) { return x * (Wide{1} << n); });
    return over_corners(op == Op::ashr ? signed_bounds(a) : unsigned_bounds(a, type), signed_bounds(count),
                        type, 0, [](Wide x, Wide n) { return x >> n; });
}

/// The bits that are 1 in every value of a range, and those that are 1 in some, sign-extended.
struct Bits {
    std::uint64_t always = 0;
    std::uint64_t sometimes = 0;
};

Bits bits_of(const Range& range) {
    const auto lo = static_cast<std::uint64_t>(range.lo);
    const std::uint64_t differing = lo ^ static_cast<std::uint64_t>(range.hi);
    const std::uint64_t free = differing == 0 ? 0 : ~std::uint64_t{0} >> std::countl_zero(differing);
    return {lo & ~free, (lo | free) >> range.zeros << range.zeros};
}

Range range_of(Bits bits, Type type) {
    const int zeros = std::countr_zero(bits.sometimes);
    const auto lo = static_cast<std::int64_t>(bits.always);
    const auto hi = static_cast<std::int64_t>(bits.sometimes);
    if ((lo < 0) != (hi < 0)) return Range::between(Range::all(type).lo, Range::all(type).hi, zeros);
    return Range::between(lo, hi, zeros);
}

/// Whether `mask` only clears some low bits, which keeps the order of values.
bool rounds_down(const Range& mask) {
    return mask.single() && mask.lo < 0 && std::has_single_bit(0 - static_cast<std::uint64_t>(mask.lo));
}

Range masked(const Range& a, const Range& b, Type type) {
    const Bits x = bits_of(a);
    const Bits y = bits_of(b);
    Range result = range_of({x.always & y.always, x.sometimes & y.sometimes}, type);
    for (const auto& [one, other] : {std::pair(a, b), std::pair(b, a)}) {
        if (one.lo >= 0) result = meet(result, Range::between(0, one.hi));
        if (rounds_down(one)) result = meet(result, Range::between(other.lo & one.lo, other.hi & one.lo));
    }
    return result;
}

Range merged(const Range& a, const Range& b, Type type) {
    const Bits x = bits_of(a);
    const Bits y = bits_of(b);
    const Range result = range_of({x.always | y.always, x.sometimes | y.sometimes}, type);
    if (a.lo < 0 || b.lo < 0) return result;
    return meet_wrapping(result, std::max(a.lo, b.lo), Wide{a.hi} + b.hi, type);
}

Range toggled(const Range& a, const Range& b, Type type) {
    if (b.single() && b.lo == -1) return Range::between(~a.hi, ~a.lo);
    const Bits x = bits_of(a);
    const Bits y = bits_of(b);
    const std::uint64_t free = (x.always ^ x.sometimes) | (y.always ^ y.sometimes);
    return range_of({(x.always ^ y.always) & ~free, (x.always ^ y.always) | free}, type);
}

Range extreme(bool least, Bounds a, Bounds b, Type type, int zeros) {
    return over_corners(a, b, type, zeros,
                        [&](Wide x, Wide y) { return least ? std::min(x, y) : std::max(x, y); });
}

Range less(Bounds a, Bounds b) {
    return Range::boolean(a.hi >= b.lo, a.lo < b.hi);
}

template <class Operation>
Range overflows(const Range& a, const Range& b, Type type, Operation operation) {
    const auto [lo, hi] = std::minmax({operation(Wide{a.lo}, b.lo), operation(Wide{a.lo}, b.hi),
                                       operation(Wide{a.hi}, b.lo), operation(Wide{a.hi}, b.hi)});
    const Range all = Range::all(type);
    return Range::boolean(lo <= all.hi && hi >= all.lo, lo < all.lo || hi > all.hi);
}

}  // namespace

Range evaluate_integer(const Term& term, const Range& a, const Range& b) {
    const Type type = term.type;
    const int zeros = std::min(a.zeros, b.zeros);
    const auto without_sign = [&](const Range& range) { return unsigned_bounds(range, term.operand_type); };
    switch (term.op) {
        case Op::add: return Range::wrapping(Wide{a.lo} + b.lo, Wide{a.hi} + b.hi, type, zeros);
        case Op::sub: return Range::wrapping(Wide{a.lo} - b.hi, Wide{a.hi} - b.lo, type, zeros);
        case Op::mul:
            return over_corners(signed_bounds(a), signed_bounds(b), type, a.zeros + b.zeros,
                                [](Wide x, Wide y) { return x * y; });
        case Op::sdiv: return quotient(signed_bounds(a), signed_bounds(b), type);
        case Op::udiv: return quotient(without_sign(a), without_sign(b), type);
        case Op::srem: return remainder(signed_bounds(a), signed_bounds(b), type, zeros);
        case Op::urem: return remainder(without_sign(a), without_sign(b), type, zeros);
        case Op::shl:
        case Op::lshr:
        case Op::ashr: return shifted(term.op, a, b, type);
        case Op::bit_and: return masked(a, b, type);
        case Op::bit_or: return merged(a, b, type);
        case Op::bit_xor: return toggled(a, b, type);
        case Op::smin:
        case Op::smax: return extreme(term.op == Op::smin, signed_bounds(a), signed_bounds(b), type, zeros);
        case Op::umin:
        case Op::umax: return extreme(term.op == Op::umin, without_sign(a), without_sign(b), type, zeros);
        case Op::sext: return a;
        case Op::zext: return Range::wrapping(without_sign(a).lo, without_sign(a).hi, type, a.zeros);
        case Op::trunc: return Range::wrapping(a.lo, a.hi, type, a.zeros);
        case Op::eq: return Range::boolean(!a.single() || !b.single() || a.lo != b.lo, !meet(a, b).empty());
        case Op::slt: return less(signed_bounds(a), signed_bounds(b));
        case Op::ult: return less(without_sign(a), without_sign(b));
        case Op::add_overflows: return overflows(a, b, term.operand_type, std::plus());
        case Op::sub_overflows: return overflows(a, b, term.operand_type, std::minus());
        case Op::mul_overflows: return overflows(a, b, term.operand_type, std::multiplies());
        default: return Range::all(type);
    }
}

}  // namespace pixvet
