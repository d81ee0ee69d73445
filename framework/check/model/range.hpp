#pragma once

#include <cstdint>

#include "check/model/term.hpp"

namespace pixvet {

/// Holds any sum or product of two 64-bit integers, with or without sign, that the checker forms.
__extension__ using Wide = __int128;

inline Wide divide_down(Wide a, Wide b) {
    return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

inline Wide divide_up(Wide a, Wide b) {
    return -divide_down(-a, b);
}

/// A set that holds every value a term may take. Integers and booleans use the first three members,
/// floats the last three.
struct Range {
    std::int64_t lo = 0;  ///< as signed numbers; a boolean is 0 or 1
    std::int64_t hi = 0;
    int zeros = 0;  ///< low bits that are zero in every value
    double low = 0;
    double high = 0;
    bool nan = false;

    bool operator==(const Range&) const = default;

    static Range all(Type type);
    static Range none() { return {1, 0}; }
    static Range exactly(std::int64_t value) { return between(value, value); }
    static Range between(std::int64_t lo, std::int64_t hi, int zeros = 0);
    static Range floats(double low, double high, bool nan = false);
    static Range boolean(bool may_be_false, bool may_be_true) {
        return {may_be_false ? 0 : 1, may_be_true ? 1 : 0};
    }
    /// The integers from `lo` to `hi`, wrapped into `type`.
    static Range wrapping(Wide lo, Wide hi, Type type, int zeros = 0);

    bool empty() const { return lo > hi || (low > high && !nan); }
    bool single() const { return lo == hi && low == high && !nan; }
    bool contains(std::int64_t value) const { return lo <= value && value <= hi; }
    bool is_true() const { return lo == 1; }
    bool is_false() const { return hi == 0; }
};

Range join(const Range& a, const Range& b);
Range meet(const Range& a, const Range& b);

/// The part of `range` that is congruent, in `type`, to a number from `lo` to `hi`.
Range meet_wrapping(const Range& range, Wide lo, Wide hi, Type type);

struct Bounds {
    Wide lo = 0;
    Wide hi = 0;
};

/// The bounds of an integer range read without sign.
Bounds unsigned_bounds(const Range& range, Type type);

}  // namespace pixvet
