// Picks floats, then ranges around them: the range of a result must hold what any device may compute.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <limits>
#include <random>

#include "check/model/evaluate.hpp"

namespace pixvet {
namespace {

constexpr int float_trials = 30'000;

bool holds_float(const Range& range, double value) {
    return std::isnan(value) ? range.nan : range.low <= value && value <= range.high;
}

std::string show_float(const Range& range) {
    return fmt::format("[{}, {}{}]", range.low, range.high, range.nan ? ", NaN" : "");
}

template <class Float>
class FloatRanges : public ::testing::Test {
protected:
    using Limits = std::numeric_limits<Float>;
    static constexpr Type type{sizeof(Float) * 8, true};

    struct Sample {
        Float value = 0;
        Range range;
    };

    /// Never NaN.
    Float number() {
        const Float fraction = 1 + static_cast<Float>(random() >> 11) * Float{0x1p-53};
        const std::array<Float, 10> choices{
            0,
            Limits::infinity(),
            Limits::max() / fraction,
            Limits::min() * fraction,
            Limits::min() / (2 * fraction),
            static_cast<Float>(random() % 600) / 2,
            std::ldexp(Float{1}, static_cast<int>(random() % 66)),
            std::ldexp(fraction, static_cast<int>(random() % 40) - 8),
            fraction - 1,
            std::ldexp(fraction,
                       static_cast<int>(random() % (2 * Limits::max_exponent)) - Limits::max_exponent)};
        const Float magnitude = choices[random() % choices.size()];
        return random() % 3 == 0 ? -magnitude : magnitude;
    }

    Sample sample() {
        const Float value = number();
        const Float one = random() % 2 == 0 ? value : number();
        const Float other = random() % 2 == 0 ? value : number();
        Range range =
            Range::floats(std::min({value, one, other}), std::max({value, one, other}), random() % 6 == 0);
        if (!range.nan || random() % 2 == 0) return {value, range};
        if (random() % 3 == 0) range = Range::floats(1, 0, true);
        return {Limits::quiet_NaN(), range};
    }

    /// A device may take a denormal for zero.
    Float maybe_flushed(Float value) {
        return std::fpclassify(value) == FP_SUBNORMAL && random() % 2 == 0 ? std::copysign(Float{0}, value)
                                                                           : value;
    }

    /// Up to `ulps` off, if `value` is an ordinary number.
    Float inexact(Float value, int ulps) {
        const Float towards = random() % 2 == 0 ? 0 : 2 * value;
        for (int i = 0; i < ulps && std::isnormal(value); ++i) value = std::nextafter(value, towards);
        return value;
    }

    void expect_sound(const Term& term, const std::function<Float(Float, Float)>& compute) {
        for (int i = 0; i < float_trials; ++i) {
            const Sample a = sample();
            const Sample b = sample();
            const Range range = evaluate(term, a.range, b.range, {}, {});
            const Float result = maybe_flushed(compute(maybe_flushed(a.value), maybe_flushed(b.value)));
            ASSERT_TRUE(term.type.is_float ? holds_float(range, result) : range.contains(result != 0))
                << fmt::format("operation {} of {} in {} and {} in {} gives {}, outside {}",
                               static_cast<int>(term.op), a.value, show_float(a.range), b.value,
                               show_float(b.range), result, show_float(range));
        }
    }

    void expect_sound(Op op, const std::function<Float(Float, Float)>& compute) {
        expect_sound({op, type, type}, compute);
    }

    std::mt19937_64 random{1};
};

using FloatTypes = ::testing::Types<float, double>;
TYPED_TEST_SUITE(FloatRanges, FloatTypes);

TYPED_TEST(FloatRanges, HoldTheResultOfExactArithmetic) {
    this->expect_sound(Op::fadd, std::plus<>());
    this->expect_sound(Op::fmul, std::multiplies<>());
    this->expect_sound(Op::fneg, [](auto x, auto) { return -x; });
    this->expect_sound(Op::fabs, [](auto x, auto) { return std::fabs(x); });
    this->expect_sound(Op::fmin, [](auto x, auto y) { return std::fmin(x, y); });
    this->expect_sound(Op::fmax, [](auto x, auto y) { return std::fmax(x, y); });
}

TYPED_TEST(FloatRanges, AllowForAnInexactQuotientOrRoot) {
    for (const int ulps : {0, 2}) {
        this->expect_sound(Op::fdiv, [&](auto x, auto y) { return this->inexact(x / y, ulps); });
        this->expect_sound(Op::fsqrt, [&](auto x, auto) { return this->inexact(std::sqrt(x), ulps); });
    }
    this->expect_sound({.op = Op::fnear, .type = this->type, .operand_type = this->type, .value = 4},
                       [&](auto x, auto) { return this->inexact(x, 4); });
}

TYPED_TEST(FloatRanges, AllowForAProductFusedIntoASum) {
    for (int i = 0; i < float_trials; ++i) {
        const auto a = this->sample();
        const auto b = this->sample();
        auto c = this->sample();
        // Only a fused operation sees what is left when the rounded product cancels.
        if (const TypeParam product = a.value * b.value; i % 2 == 0 && std::isfinite(product))
            c = {-product, Range::floats(-product, -product)};
        const Range product = evaluate({Op::fmul, this->type, this->type}, a.range, b.range, {}, {});
        const Range sum = evaluate({Op::fadd, this->type, this->type}, product, c.range, {}, {});
        ASSERT_TRUE(holds_float(sum, std::fma(a.value, b.value, c.value)))
            << fmt::format("{} * {} + {} is outside {}", a.value, b.value, c.value, show_float(sum));
    }
}

TYPED_TEST(FloatRanges, HoldWavesAndExponentials) {
    this->expect_sound(Op::fwave, [](auto x, auto) { return std::sin(x); });
    this->expect_sound(Op::fwave, [](auto x, auto) { return std::cos(x); });
    this->expect_sound(Op::fexp, [](auto x, auto) { return std::exp(x); });
}

TYPED_TEST(FloatRanges, HoldTheResultOfEachRounding) {
    const auto rounding = [&](Rounding mode) {
        return Term{.op = Op::fround,
                    .type = this->type,
                    .operand_type = this->type,
                    .value = static_cast<int>(mode)};
    };
    this->expect_sound(rounding(Rounding::down), [](auto x, auto) { return std::floor(x); });
    this->expect_sound(rounding(Rounding::up), [](auto x, auto) { return std::ceil(x); });
    this->expect_sound(rounding(Rounding::to_zero), [](auto x, auto) { return std::trunc(x); });
    this->expect_sound(rounding(Rounding::to_even), [](auto x, auto) { return std::rint(x); });
    this->expect_sound(rounding(Rounding::away), [](auto x, auto) { return std::round(x); });
}

TYPED_TEST(FloatRanges, HoldTheResultOfAComparison) {
    this->expect_sound({Op::feq, bool1, this->type}, std::equal_to<>());
    this->expect_sound({Op::flt, bool1, this->type}, std::less<>());
    this->expect_sound({Op::fle, bool1, this->type}, std::less_equal<>());
}

TYPED_TEST(FloatRanges, HoldTheResultOfAChangeOfWidth) {
    this->expect_sound({Op::fconvert, this->type == float32 ? float64 : float32, this->type},
                       [](auto x, auto) { return static_cast<float>(x); });
}

TYPED_TEST(FloatRanges, HoldAConvertedInteger) {
    for (int i = 0; i < float_trials; ++i) {
        const auto any = [&] { return static_cast<std::int64_t>(this->random()) >> this->random() % 64; };
        const std::int64_t value = any();
        const std::int64_t other = i % 2 == 0 ? value : any();
        const Range range = Range::between(std::min(value, other), std::max(value, other));
        ASSERT_TRUE(holds_float(evaluate({Op::from_signed, this->type, int64}, range, {}, {}, {}),
                                static_cast<TypeParam>(value)))
            << value;
        ASSERT_TRUE(holds_float(evaluate({Op::from_unsigned, this->type, int64}, range, {}, {}, {}),
                                static_cast<TypeParam>(static_cast<std::uint64_t>(value))))
            << value;
    }
}

TYPED_TEST(FloatRanges, HoldAConversionToAnIntegerOrAnythingWhereItIsUndefined) {
    for (int i = 0; i < 4 * float_trials; ++i) {
        const auto a = this->sample();
        const Type to{static_cast<std::uint8_t>(8 << this->random() % 4)};
        const bool is_signed = this->random() % 2 == 0;
        const bool saturates = this->random() % 2 == 0;
        const Range range = evaluate({.op = is_signed ? Op::to_signed : Op::to_unsigned,
                                      .type = to,
                                      .operand_type = this->type,
                                      .value = saturates},
                                     a.range, {}, {}, {});

        const Wide least = is_signed ? -(Wide{1} << (to.bits - 1)) : 0;
        const Wide whole =
            std::isnan(a.value) ? 0 : static_cast<Wide>(std::clamp<double>(a.value, -1e30, 1e30));
        const Wide fitted = std::clamp(whole, least, least + (Wide{1} << to.bits) - 1);
        const bool is_defined = saturates || (fitted == whole && !std::isnan(a.value));
        const auto stored = static_cast<std::int64_t>(fitted << (64 - to.bits)) >> (64 - to.bits);
        ASSERT_TRUE(is_defined ? range.contains(stored) : range == Range::all(to)) << fmt::format(
            "{} in {} to {} bits gives [{}, {}]", a.value, show_float(a.range), to.bits, range.lo, range.hi);
    }
}

}  // namespace
}  // namespace pixvet
