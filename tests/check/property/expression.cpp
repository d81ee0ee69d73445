#include "expression.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "interpreter.hpp"

namespace pixvet::property {
namespace {

/// Holds the true value of every type, and any sum of two.
__extension__ using Exact = __int128;
using Operation = Exact (*)(Exact, Exact, IntType);

Exact exact(std::int64_t value, IntType type) {
    return type.is_signed ? Exact{value} : Exact{static_cast<std::uint64_t>(value)};
}

Exact least(IntType type) {
    return type.is_signed ? -(Exact{1} << (type.bits - 1)) : 0;
}

Exact saturate(Exact value, IntType type) {
    return std::clamp(value, least(type), least(type) + (Exact{1} << type.bits) - 1);
}

IntType promoted(IntType type) {
    return type.bits < 32 ? int_type : type;
}

/// C's usual arithmetic conversions.
IntType common(const Expr& a, const Expr& b) {
    const IntType x = promoted(a.type);
    const IntType y = promoted(b.type);
    if (x.bits != y.bits) return x.bits > y.bits ? x : y;
    return x.is_signed ? y : x;
}

IntType without_sign(IntType type) {
    if (type.bits < 32) return type.bits == 8 ? uchar_type : ushort_type;
    return type.bits == 32 ? uint_type : size_type;
}

Expr as(IntType type, const Expr& a) {
    return a.type.name == type.name ? a : cast(type, a);
}

Expr combine(std::string text, const Expr& a, const Expr& b, IntType operands, IntType result,
             Operation operation, bool may_overflow = false) {
    Expr combined{std::move(text), result, [=, x = a.value, y = b.value](Item& item) {
                      const Exact value = operation(exact(operands.wrap(x(item)), operands),
                                                    exact(operands.wrap(y(item)), operands), operands);
                      if (!may_overflow || value == saturate(value, result)) return result.wrap(value);
                      item.has_overflowed = true;
                      return result.wrap(
                          item.world.wraps ? value : static_cast<std::uint64_t>(value) * 0x9E3779B1 + 77);
                  }};
    combined.is_literal = a.is_literal && b.is_literal;
    return combined;
}

std::string infix(const Expr& a, std::string_view symbol, const Expr& b) {
    return fmt::format("({} {} {})", a.text, symbol, b.text);
}

Expr operation_of(const Expr& a, std::string_view symbol, const Expr& b, Operation operation) {
    // Clang wraps an expression of literals before any optimiser sees it.
    const bool may_overflow = common(a, b).is_signed && !(a.is_literal && b.is_literal);
    return combine(infix(a, symbol, b), a, b, common(a, b), common(a, b), operation, may_overflow);
}

Expr comparison(const Expr& a, std::string_view symbol, const Expr& b, Operation operation) {
    return combine(infix(a, symbol, b), a, b, common(a, b), int_type, operation);
}

Expr builtin(std::string_view name, const Expr& a, const Expr& b, Operation operation) {
    const IntType type = a.type.name == b.type.name ? a.type : common(a, b);
    return combine(fmt::format("{}({}, {})", name, as(type, a).text, as(type, b).text), a, b, type, type,
                   operation);
}

Exact checked_divisor(Exact x, Exact y, IntType type) {
    if (y == 0 || (y == -1 && x == least(type))) throw Undefined();
    return y;
}

/// OpenCL C takes a shift's count modulo the width.
int places(Exact count, IntType type) {
    return static_cast<int>(count & (type.bits - 1));
}

}  // namespace

std::int64_t IntType::wrap(std::uint64_t value) const {
    const int spare = 64 - bits;
    if (is_signed) return static_cast<std::int64_t>(value << spare) >> spare;
    return static_cast<std::int64_t>(value << spare >> spare);
}

Expr::Expr(int literal)
    : Expr(literal < 0 ? fmt::format("({})", literal) : std::to_string(literal), int_type,
           [literal](Item&) { return literal; }) {
    is_literal = true;
}

Expr spelled(std::string text, const Expr& meaning) {
    return {std::move(text), meaning.type, meaning.value};
}

Expr cast(IntType type, const Expr& a) {
    Expr converted{fmt::format("({}){}", type.name, a.text), type,
                   [type, x = a.value](Item& item) { return type.wrap(x(item)); }};
    converted.is_literal = a.is_literal;
    return converted;
}

Expr to_int(const Expr& a) {
    return as(int_type, a);
}

Expr operator+(const Expr& a, const Expr& b) {
    return operation_of(a, "+", b, [](Exact x, Exact y, IntType) { return x + y; });
}

Expr operator-(const Expr& a, const Expr& b) {
    return operation_of(a, "-", b, [](Exact x, Exact y, IntType) { return x - y; });
}

Expr operator*(const Expr& a, const Expr& b) {
    return operation_of(a, "*", b, [](Exact x, Exact y, IntType type) -> Exact {
        return type.is_signed ? x * y : static_cast<std::uint64_t>(x) * static_cast<std::uint64_t>(y);
    });
}

Expr operator/(const Expr& a, const Expr& b) {
    return operation_of(a, "/", b,
                        [](Exact x, Exact y, IntType type) { return x / checked_divisor(x, y, type); });
}

Expr operator%(const Expr& a, const Expr& b) {
    return operation_of(a, "%", b,
                        [](Exact x, Exact y, IntType type) { return x % checked_divisor(x, y, type); });
}

Expr operator<<(const Expr& a, const Expr& b) {
    return combine(infix(a, "<<", b), a, b, promoted(a.type), promoted(a.type),
                   [](Exact x, Exact y, IntType type) { return x << places(y, type); });
}

Expr operator>>(const Expr& a, const Expr& b) {
    return combine(infix(a, ">>", b), a, b, promoted(a.type), promoted(a.type),
                   [](Exact x, Exact y, IntType type) { return x >> places(y, type); });
}

Expr operator&(const Expr& a, const Expr& b) {
    return operation_of(a, "&", b, [](Exact x, Exact y, IntType) { return x & y; });
}

Expr operator|(const Expr& a, const Expr& b) {
    return operation_of(a, "|", b, [](Exact x, Exact y, IntType) { return x | y; });
}

Expr operator^(const Expr& a, const Expr& b) {
    return operation_of(a, "^", b, [](Exact x, Exact y, IntType) { return x ^ y; });
}

Expr operator<(const Expr& a, const Expr& b) {
    return comparison(a, "<", b, [](Exact x, Exact y, IntType) -> Exact { return x < y; });
}

Expr operator<=(const Expr& a, const Expr& b) {
    return comparison(a, "<=", b, [](Exact x, Exact y, IntType) -> Exact { return x <= y; });
}

Expr operator>(const Expr& a, const Expr& b) {
    return spelled(infix(a, ">", b), b < a);
}

Expr operator>=(const Expr& a, const Expr& b) {
    return spelled(infix(a, ">=", b), b <= a);
}

Expr equal(const Expr& a, const Expr& b) {
    return comparison(a, "==", b, [](Exact x, Exact y, IntType) -> Exact { return x == y; });
}

Expr operator&&(const Expr& a, const Expr& b) {
    return {infix(a, "&&", b), int_type,
            [x = a.value, y = b.value](Item& item) { return x(item) != 0 && y(item) != 0; }};
}

Expr operator||(const Expr& a, const Expr& b) {
    return {infix(a, "||", b), int_type,
            [x = a.value, y = b.value](Item& item) { return x(item) != 0 || y(item) != 0; }};
}

Expr operator!(const Expr& a) {
    return spelled("!" + a.text, equal(a, 0));
}

Expr choose(const Expr& condition, const Expr& yes, const Expr& no) {
    const IntType type = common(yes, no);
    return {fmt::format("({} ? {} : {})", condition.text, yes.text, no.text), type,
            [type, c = condition.value, x = yes.value, y = no.value](Item& item) {
                return type.wrap(c(item) != 0 ? x(item) : y(item));
            }};
}

Expr min(const Expr& a, const Expr& b) {
    return builtin("min", a, b, [](Exact x, Exact y, IntType) { return std::min(x, y); });
}

Expr max(const Expr& a, const Expr& b) {
    return builtin("max", a, b, [](Exact x, Exact y, IntType) { return std::max(x, y); });
}

Expr clamp(const Expr& a, const Expr& low, const Expr& high) {
    const Expr from = as(a.type, low);
    const Expr to = as(a.type, high);
    return {fmt::format("clamp({}, {}, {})", a.text, from.text, to.text), a.type,
            [crossed = (from > to).value, clamped = min(max(a, from), to).value](Item& item) {
                if (crossed(item) != 0) throw Undefined();
                return clamped(item);
            }};
}

Expr select(const Expr& no, const Expr& yes, const Expr& condition) {
    const IntType type = common(no, yes);
    const Expr mask = as(type, condition);
    return spelled(fmt::format("select({}, {}, {})", as(type, no).text, as(type, yes).text, mask.text),
                   choose(mask, yes, no));
}

Expr abs(const Expr& a) {
    return spelled(fmt::format("abs({})", a.text), abs_diff(a, as(a.type, 0)));
}

Expr abs_diff(const Expr& a, const Expr& b) {
    const Expr difference =
        builtin("abs_diff", a, b, [](Exact x, Exact y, IntType) { return x < y ? y - x : x - y; });
    return spelled(difference.text, cast(without_sign(difference.type), difference));
}

Expr hadd(const Expr& a, const Expr& b) {
    return builtin("hadd", a, b, [](Exact x, Exact y, IntType) { return (x + y) >> 1; });
}

Expr add_sat(const Expr& a, const Expr& b) {
    return builtin("add_sat", a, b, [](Exact x, Exact y, IntType type) { return saturate(x + y, type); });
}

Expr sub_sat(const Expr& a, const Expr& b) {
    return builtin("sub_sat", a, b, [](Exact x, Exact y, IntType type) { return saturate(x - y, type); });
}

Expr convert_sat(IntType type, const Expr& a) {
    const std::string_view name = type.name == size_type.name ? "ulong" : type.name;
    return {fmt::format("convert_{}_sat({})", name, a.text), type,
            [type, a](Item& item) { return type.wrap(saturate(exact(a.value(item), a.type), type)); }};
}

}  // namespace pixvet::property
