// Float ranges hold on every full-profile device: a product may be fused into a sum, a quotient and a root
// may be some units in the last place off (C 7.4), and denormals may be flushed to zero (C 7.5.3).

#include <algorithm>
#include <cmath>
#include <limits>

#include "check/model/evaluate.hpp"

namespace pixvet {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr int division_ulps = 3;
constexpr int root_ulps = 4;
constexpr int power_ulps = 17;  // with one for the host's own

double nearest(double value, Type type) {
    return type == float32 ? static_cast<float>(value) : value;
}

bool has_numbers(const Range& range) {
    return range.low <= range.high;
}

bool has_zero(const Range& range) {
    return range.low <= 0 && range.high >= 0;
}

bool has_infinity(const Range& range) {
    return range.low == -infinity || range.high == infinity;
}

Range with_flushing(const Range& range, Type type) {
    const double least =
        type == float32 ? std::numeric_limits<float>::min() : std::numeric_limits<double>::min();
    if (!has_numbers(range)) return range;
    return Range::floats(range.low > 0 && range.low < least ? 0 : range.low,
                         range.high < 0 && range.high > -least ? 0 : range.high, range.nan);
}

/// The floats of `type` on either side of `value`, or itself.
Range around(double value, Type type) {
    const double near = nearest(value, type);
    return Range::floats(near > value ? next_float(near, -infinity, type) : near,
                         near < value ? next_float(near, infinity, type) : near);
}

/// An error never changes a result's sign.
Range widened(const Range& range, int ulps, Type type) {
    if (!has_numbers(range)) return range;
    double low = range.low;
    double high = range.high;
    for (int i = 0; i < ulps; ++i) {
        if (low != 0) low = next_float(low, -infinity, type);
        if (high != 0) high = next_float(high, infinity, type);
    }
    return Range::floats(low, high, range.nan);
}

template <class Operation>
Range over_float_corners(const Range& a, const Range& b, Type type, Operation operation) {
    Range result = Range::floats(1, 0, a.nan || b.nan);
    if (!has_numbers(a) || !has_numbers(b)) return result;
    for (const double x : {a.low, a.high}) {
        for (const double y : {b.low, b.high}) {
            const double value = operation(x, y);
            if (std::isnan(value)) return Range::all(type);
            result = join(result, around(value, type));
        }
    }
    return result;
}

template <class Function>
Range increasing(const Range& a, Function function) {
    return has_numbers(a) ? Range::floats(function(a.low), function(a.high), a.nan) : a;
}

Range product(const Range& a, const Range& b, Type type) {
    if ((has_zero(a) && has_infinity(b)) || (has_zero(b) && has_infinity(a))) return Range::all(type);
    // The product of two floats is exact as a double; that of two doubles has been rounded.
    return widened(over_float_corners(a, b, type, [](double x, double y) { return x * y; }),
                   type == float64 ? 1 : 0, type);
}

/// It is monotonic in each operand.
Range power(const Range& base, const Range& exponent, Type type) {
    if (base.nan || exponent.nan || base.low < 0 || exponent.low <= 0 || has_infinity(exponent))
        return Range::all(type);
    Range result =
        over_float_corners(base, exponent, type, [](double x, double y) { return std::pow(x, y); });
    result.high = std::max<double>(result.high, std::numeric_limits<float>::min());
    result = widened(result, power_ulps, type);
    return Range::floats(std::max(result.low, 0.0), result.high);
}

Range rounded(const Range& a, Rounding rounding) {
    return increasing(a, [&](double x) {
        switch (rounding) {
            case Rounding::down: return std::floor(x);
            case Rounding::up: return std::ceil(x);
            case Rounding::to_zero: return std::trunc(x);
            case Rounding::to_even: return std::nearbyint(x);
            default: return std::round(x);
        }
    });
}

/// fmin and fmax give the other operand for NaN.
Range float_extreme(bool least, const Range& a, const Range& b) {
    Range result = Range::floats(1, 0, a.nan && b.nan);
    if (has_numbers(a) && has_numbers(b))
        result = join(result, least ? Range::floats(std::min(a.low, b.low), std::min(a.high, b.high))
                                    : Range::floats(std::max(a.low, b.low), std::max(a.high, b.high)));
    if (a.nan) result = join(result, Range::floats(b.low, b.high));
    if (b.nan) result = join(result, Range::floats(a.low, a.high));
    return result;
}

/// Holds for every rounding mode.
Range from_integer(Bounds bounds, Type type) {
    constexpr Wide exact = Wide{1} << std::numeric_limits<double>::digits;
    const Range result =
        join(around(static_cast<double>(bounds.lo), type), around(static_cast<double>(bounds.hi), type));
    return widened(result, bounds.lo < -exact || bounds.hi > exact ? 1 : 0, type);
}

Range to_integer(const Range& a, const Term& term) {
    const Wide least = term.op == Op::to_signed ? Range::all(term.type).lo : 0;
    const Wide most = least + (Wide{1} << term.type.bits) - 1;
    const bool saturating = term.value == 1;
    if (!has_numbers(a)) return saturating ? Range::exactly(0) : Range::all(term.type);
    const auto whole = [](double x) { return static_cast<Wide>(std::clamp(x, -0x1p100, 0x1p100)); };
    const Wide lo = whole(a.low);
    const Wide hi = whole(a.high);
    if (!saturating && (a.nan || lo < least || hi > most)) return Range::all(term.type);
    const Range result = Range::wrapping(std::clamp(lo, least, most), std::clamp(hi, least, most), term.type);
    return a.nan ? join(result, Range::exactly(0)) : result;
}

Range compared(Op op, const Range& a, const Range& b) {
    if (!has_numbers(a) || !has_numbers(b)) return Range::boolean(true, false);
    const bool nan = a.nan || b.nan;
    if (op == Op::flt) return Range::boolean(nan || a.high >= b.low, a.low < b.high);
    if (op == Op::fle) return Range::boolean(nan || a.high > b.low, a.low <= b.high);
    return Range::boolean(!a.single() || a != b, a.low <= b.high && b.low <= a.high);
}

Range result_of(const Term& term, const Range& a, const Range& b) {
    const Type type = term.type;
    switch (term.op) {
        case Op::fadd:
            return over_float_corners(a, b, type, [&](double x, double y) { return nearest(x + y, type); });
        case Op::fmul: return product(a, b, type);
        case Op::fdiv:
            if (has_zero(b)) return Range::all(type);
            return widened(over_float_corners(a, b, type, [](double x, double y) { return x / y; }),
                           division_ulps, type);
        case Op::fneg: return Range::floats(-a.high, -a.low, a.nan);
        case Op::fabs:
            return has_numbers(a)
                       ? Range::floats(std::max({0.0, a.low, -a.high}), std::max(a.high, -a.low), a.nan)
                       : a;
        case Op::fmin:
        case Op::fmax: return float_extreme(term.op == Op::fmin, a, b);
        case Op::fsqrt: {
            const Range defined = Range::floats(std::max(a.low, 0.0), a.high, a.nan || a.low < 0);
            return widened(increasing(defined, [&](double x) { return nearest(std::sqrt(x), type); }),
                           root_ulps, type);
        }
        case Op::fround: return rounded(a, static_cast<Rounding>(term.value));
        case Op::fconvert: return over_float_corners(a, a, type, [](double x, double) { return x; });
        case Op::fwave: return Range::floats(-1, 1, a.nan || has_infinity(a));
        case Op::fexp: return Range::floats(0, a.high <= 0 ? 1 : infinity, a.nan);
        case Op::fpow: return power(a, b, type);
        case Op::fnear: return widened(a, static_cast<int>(term.value), type);
        case Op::from_signed: return from_integer({a.lo, a.hi}, type);
        case Op::from_unsigned: return from_integer(unsigned_bounds(a, term.operand_type), type);
        case Op::to_signed:
        case Op::to_unsigned: return to_integer(a, term);
        default: return compared(term.op, a, b);
    }
}

}  // namespace

double next_float(double value, double direction, Type type) {
    if (type == float32) return std::nextafter(static_cast<float>(value), static_cast<float>(direction));
    return std::nextafter(value, direction);
}

Range evaluate_float(const Term& term, const Range& a, const Range& b) {
    constexpr Type half{16, true};
    const Type from = term.operand_type;
    if (term.type == half || from == half) return Range::all(term.type);
    const Range result = from.is_float ? result_of(term, with_flushing(a, from), with_flushing(b, from))
                                       : result_of(term, a, b);
    return term.type.is_float ? with_flushing(result, term.type) : result;
}

}  // namespace pixvet
