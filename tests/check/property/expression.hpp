#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace pixvet::property {

struct Item;

/// An integer type of OpenCL C.
struct IntType {
    std::string_view name;
    int bits = 32;
    bool is_signed = true;

    /// The value of this type that is congruent to `value`. A ulong is held as its bits.
    std::int64_t wrap(std::uint64_t value) const;
};

constexpr IntType char_type{"char", 8, true};
constexpr IntType uchar_type{"uchar", 8, false};
constexpr IntType short_type{"short", 16, true};
constexpr IntType ushort_type{"ushort", 16, false};
constexpr IntType int_type{"int", 32, true};
constexpr IntType uint_type{"uint", 32, false};
constexpr IntType long_type{"long", 64, true};
constexpr IntType size_type{"size_t", 64, false};

/// Thrown by a kernel that has no single right verdict: it divides by zero, say, or seems not to end.
struct Undefined {};

/// An integer expression: its OpenCL C, and how a work-item computes it.
struct Expr {
    using Meaning = std::function<std::int64_t(Item&)>;

    Expr(int literal);
    Expr(std::string spelling, IntType result, Meaning meaning)
        : text(std::move(spelling)), type(result), value(std::move(meaning)) {}

    std::string text;
    IntType type;
    Meaning value;
    bool is_literal = false;  ///< it is made of literals alone
};

/// Other text for the same value, such as a call of a helper or a comparison of vectors.
Expr spelled(std::string text, const Expr& meaning);

Expr cast(IntType type, const Expr& a);
/// No cast if `a` is an int already.
Expr to_int(const Expr& a);

Expr operator+(const Expr& a, const Expr& b);
Expr operator-(const Expr& a, const Expr& b);
Expr operator*(const Expr& a, const Expr& b);
Expr operator/(const Expr& a, const Expr& b);
Expr operator%(const Expr& a, const Expr& b);
Expr operator<<(const Expr& a, const Expr& b);
Expr operator>>(const Expr& a, const Expr& b);
Expr operator&(const Expr& a, const Expr& b);
Expr operator|(const Expr& a, const Expr& b);
Expr operator^(const Expr& a, const Expr& b);
Expr operator<(const Expr& a, const Expr& b);
Expr operator<=(const Expr& a, const Expr& b);
Expr operator>(const Expr& a, const Expr& b);
Expr operator>=(const Expr& a, const Expr& b);
Expr operator&&(const Expr& a, const Expr& b);
Expr operator||(const Expr& a, const Expr& b);
Expr operator!(const Expr& a);
Expr equal(const Expr& a, const Expr& b);
Expr choose(const Expr& condition, const Expr& yes, const Expr& no);

/// Built-ins. Operands are cast to one type, since a mixed call would be ambiguous.
Expr min(const Expr& a, const Expr& b);
Expr max(const Expr& a, const Expr& b);
Expr clamp(const Expr& a, const Expr& low, const Expr& high);
Expr select(const Expr& no, const Expr& yes, const Expr& condition);
Expr abs(const Expr& a);
Expr abs_diff(const Expr& a, const Expr& b);
Expr hadd(const Expr& a, const Expr& b);
Expr add_sat(const Expr& a, const Expr& b);
Expr sub_sat(const Expr& a, const Expr& b);
Expr convert_sat(IntType type, const Expr& a);

}  // namespace pixvet::property
