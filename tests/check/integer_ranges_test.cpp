// Picks values, then ranges around them: the range of a result must hold the result of the values.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <optional>
#include <random>

#include "check/model/evaluate.hpp"

namespace pixvet {
namespace {

constexpr int trials = 20'000;
constexpr std::array<Type, 4> types{Type{8}, Type{16}, int32, int64};

std::int64_t with_sign(std::uint64_t bits, Type type) {
    return static_cast<std::int64_t>(bits << (64 - type.bits)) >> (64 - type.bits);
}

std::uint64_t without_sign(std::int64_t value, Type type) {
    return static_cast<std::uint64_t>(value) << (64 - type.bits) >> (64 - type.bits);
}

bool holds(const Range& range, std::int64_t value) {
    return range.contains(value) && std::countr_zero(static_cast<std::uint64_t>(value)) >= range.zeros;
}

struct IntegerSample {
    std::int64_t value = 0;
    Range range;
};

std::string show(const Range& range) {
    return fmt::format("[{}, {}; {} zeros]", range.lo, range.hi, range.zeros);
}

std::string show(const IntegerSample& sample) {
    return fmt::format("{} in {}", sample.value, show(sample.range));
}

/// Nothing where the result is undefined.
std::optional<std::uint64_t> compute_integer(Op op, std::int64_t a, std::int64_t b, Type type) {
    const std::uint64_t x = without_sign(a, type);
    const std::uint64_t y = without_sign(b, type);
    const bool divides = b != 0 && !(b == -1 && x == std::uint64_t{1} << (type.bits - 1));
    const bool shifts = y < type.bits;
    const std::optional<std::uint64_t> undefined;
    switch (op) {
        case Op::add: return x + y;
        case Op::sub: return x - y;
        case Op::mul: return x * y;
        case Op::sdiv: return divides ? a / b : undefined;
        case Op::srem: return divides ? a % b : undefined;
        case Op::udiv: return y != 0 ? x / y : undefined;
        case Op::urem: return y != 0 ? x % y : undefined;
        case Op::shl: return shifts ? x << y : undefined;
        case Op::lshr: return shifts ? x >> y : undefined;
        case Op::ashr: return shifts ? a >> y : undefined;
        case Op::bit_and: return x & y;
        case Op::bit_or: return x | y;
        case Op::bit_xor: return x ^ y;
        case Op::smin: return std::min(a, b);
        case Op::smax: return std::max(a, b);
        case Op::umin: return std::min(x, y);
        case Op::umax: return std::max(x, y);
        case Op::eq: return a == b;
        case Op::slt: return a < b;
        case Op::ult: return x < y;
        case Op::zext: return x;
        default: return a;
    }
}

class IntegerRanges : public ::testing::Test {
protected:
    /// Often near zero, a power of two or an end of the type.
    std::int64_t number(Type type) {
        const std::uint64_t near = random() % 9 - 4;
        const std::uint64_t power = std::uint64_t{1} << random() % type.bits;
        const std::array<std::uint64_t, 6> choices{
            near,         random() % 70, power + near,
            near - power, random(),      near + (std::uint64_t{1} << (type.bits - 1))};
        return with_sign(choices[random() % choices.size()], type);
    }

    IntegerSample sample(Type type) {
        const int zeros = random() % 3 == 0 ? static_cast<int>(random() % 6) : 0;
        const std::int64_t first = number(type);
        std::array<std::int64_t, 3> points{};
        const auto spread = random() % 3;
        for (std::int64_t& point : points) {
            point = spread == 0 ? number(type) : with_sign(first + (spread == 1 ? random() % 20 : 0), type);
            point = point >> zeros << zeros;
        }
        return {points[0], Range::between(std::ranges::min(points), std::ranges::max(points), zeros)};
    }

    Type any_type() { return types[random() % types.size()]; }

    static ::testing::AssertionResult is_sound(const Term& term, const IntegerSample& a,
                                               const IntegerSample& b) {
        const Range range = evaluate(term, a.range, b.range, {}, {});
        const auto bits = compute_integer(term.op, a.value, b.value, term.operand_type);
        const Range all = Range::all(term.type);
        bool sound = range == all;
        if (bits) {
            const std::int64_t value =
                term.type == bool1 ? static_cast<std::int64_t>(*bits) : with_sign(*bits, term.type);
            const bool must_be_exact = a.range.single() && b.range.single();
            sound = holds(range, value) && range.lo >= all.lo && range.hi <= all.hi &&
                    (!must_be_exact || range.single());
        }
        if (sound) return ::testing::AssertionSuccess();
        return ::testing::AssertionFailure()
               << fmt::format("operation {} on {} bits, of {} and {}, gives {}", static_cast<int>(term.op),
                              term.operand_type.bits, show(a), show(b), show(range));
    }

    std::mt19937_64 random{1};
};

TEST_F(IntegerRanges, HoldTheResultOfArithmeticOrAnythingWhereItIsUndefined) {
    for (const Op op :
         {Op::add, Op::sub, Op::mul, Op::sdiv, Op::udiv, Op::srem, Op::urem, Op::shl, Op::lshr, Op::ashr,
          Op::bit_and, Op::bit_or, Op::bit_xor, Op::smin, Op::smax, Op::umin, Op::umax})
        for (const Type type : types)
            for (int i = 0; i < trials; ++i)
                ASSERT_TRUE(is_sound({op, type, type}, sample(type), sample(type)));
}

TEST_F(IntegerRanges, HoldTheResultOfAComparison) {
    for (const Op op : {Op::eq, Op::slt, Op::ult})
        for (const Type type : types)
            for (int i = 0; i < trials; ++i)
                ASSERT_TRUE(is_sound({op, bool1, type}, sample(type), sample(type)));
}

TEST_F(IntegerRanges, HoldTheResultOfAConversion) {
    for (int i = 0; i < 4 * trials; ++i) {
        const Type from = any_type();
        const Type to = any_type();
        if (from == to) continue;
        const Op op = to.bits < from.bits ? Op::trunc : i % 2 == 0 ? Op::sext : Op::zext;
        ASSERT_TRUE(is_sound({op, to, from}, sample(from), {}));
    }
}

TEST_F(IntegerRanges, AJoinHoldsBothAndAMeetHoldsWhatIsInBoth) {
    for (int i = 0; i < 4 * trials; ++i) {
        const Type type = any_type();
        const IntegerSample a = sample(type);
        const IntegerSample b = sample(type);
        const Range either = join(a.range, b.range);
        ASSERT_TRUE(holds(either, a.value) && holds(either, b.value)) << show(a) << ", " << show(b);
        ASSERT_EQ(holds(meet(a.range, b.range), a.value), holds(b.range, a.value))
            << show(a) << ", " << show(b);
    }
}

TEST_F(IntegerRanges, AWrappingMeetKeepsEveryCongruentValue) {
    for (int i = 0; i < 4 * trials; ++i) {
        const Type type = any_type();
        const IntegerSample a = sample(type);
        const Wide congruent = a.value + (Wide{1} << type.bits) * (static_cast<int>(random() % 5) - 2);
        const Wide lo = congruent - without_sign(number(type), type);
        const Wide hi = congruent + without_sign(number(type), type);
        ASSERT_TRUE(holds(meet_wrapping(a.range, lo, hi, type), a.value)) << show(a);
    }
}

TEST_F(IntegerRanges, HoldEveryEntryThatATableReadCanReach) {
    constexpr int entries = 32;
    for (int i = 0; i < trials; ++i) {
        const Type type = any_type();
        const int bytes = type.bits / 8;
        std::vector<std::int64_t> values;
        Tables tables(1);
        for (int entry = 0; entry < entries; ++entry) {
            values.push_back(number(type));
            for (int byte = 0; byte < bytes; ++byte)
                tables[0] += static_cast<char>(values.back() >> (8 * byte));
        }
        const int first = static_cast<int>(random() % entries);
        const int count = 1 + static_cast<int>(random() % (entries - first));
        const Range offsets =
            Range::between(0, (count - 1) * bytes, std::countr_zero(static_cast<unsigned>(bytes)));
        const Range range =
            evaluate({Op::table, type, int64}, offsets, Range::exactly(first * bytes), {}, tables);
        for (int entry = first; entry < first + count; ++entry)
            ASSERT_TRUE(holds(range, values[entry])) << show(range);
    }
}

}  // namespace
}  // namespace pixvet
