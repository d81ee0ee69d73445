#include "check/model/range.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace pixvet {
namespace {

constexpr int max_zeros = 32;

Wide modulus(Type type) {
    return Wide{1} << type.bits;
}

/// The multiple of the type's modulus to subtract from `value` to bring it into the signed range.
Wide excess(Wide value, Type type) {
    return (value + modulus(type) / 2) & -modulus(type);
}

}  // namespace

Range Range::all(Type type) {
    if (type.is_float) return floats(-HUGE_VAL, HUGE_VAL, true);
    if (type == bool1) return boolean(true, true);
    const auto top = static_cast<std::int64_t>(modulus(type) / 2 - 1);
    return {-top - 1, top};
}

Range Range::between(std::int64_t lo, std::int64_t hi, int zeros) {
    const Wide step = Wide{1} << std::min(zeros, max_zeros);
    const Wide first = (lo + step - 1) & -step;
    const Wide last = hi & -step;
    if (first > last) return none();
    if (first == last) zeros = std::countr_zero(static_cast<std::uint64_t>(first));
    return {static_cast<std::int64_t>(first), static_cast<std::int64_t>(last), std::min(zeros, max_zeros)};
}

Range Range::floats(double low, double high, bool nan) {
    if (low > high) return {0, 0, 0, HUGE_VAL, -HUGE_VAL, nan};
    return {0, 0, 0, low, high, nan};
}

Range Range::wrapping(Wide lo, Wide hi, Type type, int zeros) {
    const Wide shift = excess(lo, type);
    if (shift != excess(hi, type)) return between(all(type).lo, all(type).hi, zeros);
    return between(static_cast<std::int64_t>(lo - shift), static_cast<std::int64_t>(hi - shift), zeros);
}

Range join(const Range& a, const Range& b) {
    if (a.empty()) return b;
    if (b.empty()) return a;
    return {std::min(a.lo, b.lo),   std::max(a.hi, b.hi),     std::min(a.zeros, b.zeros),
            std::min(a.low, b.low), std::max(a.high, b.high), a.nan || b.nan};
}

Range meet(const Range& a, const Range& b) {
    Range both = Range::floats(std::max(a.low, b.low), std::min(a.high, b.high), a.nan && b.nan);
    both.lo = std::max(a.lo, b.lo);
    both.hi = std::min(a.hi, b.hi);
    both.zeros = std::max(a.zeros, b.zeros);
    return both.zeros == 0 ? both : Range::between(both.lo, both.hi, both.zeros);
}

Range meet_wrapping(const Range& range, Wide lo, Wide hi, Type type) {
    if (lo > hi) return Range::none();
    if (hi - lo >= modulus(type)) return range;
    Range result = Range::none();
    for (const Wide shift : {excess(lo, type), excess(hi, type)}) {
        const Wide first = std::max<Wide>(range.lo, lo - shift);
        const Wide last = std::min<Wide>(range.hi, hi - shift);
        if (first > last) continue;
        result = join(result, Range::between(static_cast<std::int64_t>(first),
                                             static_cast<std::int64_t>(last), range.zeros));
    }
    return result;
}

Bounds unsigned_bounds(const Range& range, Type type) {
    if (range.lo >= 0) return {range.lo, range.hi};
    if (range.hi < 0) return {range.lo + modulus(type), range.hi + modulus(type)};
    return {0, modulus(type) - 1};
}

}  // namespace pixvet
