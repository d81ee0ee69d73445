#include "generated_calls.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace pixvet::testing {

const char* const call_helpers = R"(
constant float extremes[32] = {0, 1, -1, 0.5f, 2, -0.0f, 0, 0.75f, 3, -2.5f, 1e9f, 0.01f, 0, 1.5f,
    0, 0.3f, 100, 1e-20f, -0.6f, 7, FLT_MAX, 0.999f, -1e9f, 2.5f, 1e-3f, -100.5f, FLT_MIN, 0.1f, 255.5f, -3, 70000, 1};
constant ulong patterns[16] = {0, 1, ~0UL, 0x7F, 0x80, 0x7FFF, 0x8000, 0x7FFFFFFF, 0x80000000, ~0UL >> 1, 1UL << 63,
    0x9E3779B97F4A7C15, 0x0123456789ABCDEF, 37, ~40UL, 0xFFFFFFFF00000003};
// Some drivers' INFINITY and NAN are no constants.
float extreme(int i) { return i == 6 ? INFINITY : i == 12 ? -INFINITY : i == 14 ? NAN : extremes[i]; }
// It keeps order, and makes a relative error an absolute one that is smaller.
float squash(float x) {
    const float finite = fmin(fmax(x, -1e6f), 1e6f);
    return x != x ? -0.37f : finite / (1 + fabs(finite));
}
uint fold(uint x) { return (x ^ x >> 15) * 2654435761u >> 24; }
)";

namespace {

/// `$x` may be any value, `$t` is a small one of either sign, `$u` is small and positive, and `$k` an int.
struct FloatCall {
    enum Types { any, not_double, scalar, as_given };

    std::string text;
    Types types = any;
};

std::vector<FloatCall> list_float_calls() {
    std::vector<FloatCall> calls;
    const auto add = [&](std::string_view names, const std::string& form,
                         FloatCall::Types types = FloatCall::any) {
        for (const std::string_view name : split(names, " "))
            calls.push_back({fmt::format(fmt::runtime(form), name), types});
    };
    add("acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi degrees erf erfc exp "
        "exp2 "
        "exp10 expm1 fabs floor lgamma log log2 log10 log1p logb radians rint round rsqrt sign sin sinh "
        "sinpi sqrt "
        "tan tanh tanpi tgamma trunc",
        "{}($x)");
    add("atan2 atan2pi copysign fdim fmax fmin fmod hypot maxmag minmag nextafter pow powr remainder step",
        "{}($x, $x)");
    add("pow powr", "{}($x, ($T)(1 / 2.2f))");
    add("ldexp pown rootn", "{}($x, $k)");
    add("min max", "{}($t, $t)");
    add("fma mad", "{}($t, $t, $t)");
    add("mix", "{}($t, $t, $u / 4)");
    add("clamp", "{}($t, -$u, $u)");
    add("smoothstep", "{}(($T)-1, ($T)2, $t)");
    add("fract sincos", "{}($x, &other) + other / 4", FloatCall::scalar);
    add("fract sincos", "{}($t, &other) + other / 4");
    add("ilogb", "($T)({}($x) % 7)", FloatCall::scalar);
    add("select", "{}($x, $x, ($I)($k & 1))", FloatCall::scalar);
    add("select", "{}($x, $x, $k)", FloatCall::not_double);
    add("bitselect", "{}($t, $t, ($T)-0.0f)");
    // Their accuracy is the driver's to choose, and so is what they make of other values.
    for (const char* prefix : {"native_", "half_"}) {
        add("cos exp exp2 exp10 log log2 log10 recip rsqrt sin sqrt", std::string(prefix) + "{}($u)",
            FloatCall::not_double);
        add("tan", std::string(prefix) + "{}($u / 2)", FloatCall::not_double);
        add("divide powr", std::string(prefix) + "{}($u, $u)", FloatCall::not_double);
    }
    add("isfinite isinf isnan isnormal signbit", "convert_$T({}($x))", FloatCall::not_double);
    add("isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isordered isunordered",
        "convert_$T({}($x, $x))", FloatCall::not_double);
    add("nan", "($k > 0 ? {}((uint)n.x) : $x)", FloatCall::as_given);
    add("dot distance fast_distance", "{}($v, $v)", FloatCall::as_given);
    add("length fast_length", "{}($v)", FloatCall::as_given);
    add("normalize fast_normalize", "{}($v).y", FloatCall::as_given);
    add("cross", "{}($v, $v).z", FloatCall::as_given);
    add("dot", "(float){}(convert_double4($v), convert_double4($v))", FloatCall::as_given);
    add("any all", "(float){}($v > $v)", FloatCall::as_given);
    add("vload2 vload3", "{}(n.x & 3, extremes + (n.y & 15)).y", FloatCall::as_given);
    add("char uchar short ushort int uint long ulong", "($T)(convert_{}_sat$rounding($x) % 7)",
        FloatCall::scalar);
    add("char uchar short int uint long", "($T)convert_{}$rounding($u * 3)", FloatCall::scalar);
    add("int uint long", "(float)(as_uint(convert_float$rounding(({})patterns[n.x & 15])) & 3)",
        FloatCall::as_given);
    return calls;
}

/// `$i` may be any integer, and `$s` is a small one.
Texts list_integer_calls() {
    Texts calls;
    const auto add = [&](std::string_view names, const char* form) {
        for (const std::string_view name : split(names, " "))
            calls.push_back(fmt::format(fmt::runtime(form), name));
    };
    add("abs clz popcount", "{}($i)");
    add("abs_diff add_sat hadd rhadd max min mul_hi rotate sub_sat", "{}($i, $i)");
    add("mad_hi mad_sat bitselect select", "{}($i, $i, $i)");
    add("clamp", "{}($i, ($T)3, ($T)($s + ($T)3))");
    add("/ %", "$i {} ($T)($s + ($T)1)");
    add(">> ^ < >=", "$i {} $i");
    add("char uchar short ushort int uint long ulong", "convert_{}$N_sat($i)");
    add("char ushort int ulong", "convert_{}$N($i)");
    add("mul24", "{}(convert_int$N($s) - 30, convert_int$N($s) * 999)");
    add("mad24", "{}(convert_uint$N($s), convert_uint$N($s), convert_uint$N($i))");
    add("upsample", "{}(convert_char$N($i), convert_uchar$N($i))");
    add("upsample", "{}(convert_ushort$N($i), convert_ushort$N($i))");
    add("upsample", "{}(convert_int$N($i), convert_uint$N($i))");
    return calls;
}

/// A scalar or a vector of two, each of whose lanes is a new expansion of `lane`.
void add_operand(Dice& dice, const std::string& name, bool is_vector, const std::string& lane) {
    dice.rule(name, Texts{is_vector ? fmt::format("(($T)({0}, {0}))", lane) : fmt::format("(($T){})", lane)});
}

void add_type(Dice& dice, const std::string& element, bool is_vector) {
    dice.rule("E", Texts{element});
    dice.rule("N", Texts{is_vector ? "2" : ""});
    dice.rule("T", Texts{"$E$N"});
    dice.rule("n", Texts{"n.x", "n.y", "n.z", "(n.w ^ n.x)"});
}

}  // namespace

std::string float_call(Dice& dice, int turn) {
    static const std::vector<FloatCall> calls = list_float_calls();
    // A prime that is no factor of the count spreads a few turns over the whole list.
    const auto& [text, types] = calls[static_cast<std::size_t>(turn) * 997 % calls.size()];
    const bool is_double = (types == FloatCall::any || types == FloatCall::scalar) && dice.chance(2);
    const bool is_vector =
        (types == FloatCall::any || types == FloatCall::not_double) && !is_double && dice.chance(4);
    add_type(dice, is_double ? "double" : "float", is_vector);
    dice.rule("I", Texts{is_double ? "long" : "int"});
    add_operand(dice, "t", is_vector, "(($n - 24) * 0.0625f)");
    add_operand(dice, "u", is_vector, "(($n + 1) * 0.03125f)");
    // In a vector, extremes would find the driver's faults in the kernel as written.
    dice.rule("x", is_vector ? Texts{"$t"}
                             : Texts{"$t", "(($T)($n * 0.015625f))", "(($T)extreme($n & 31))",
                                     "(($T)extreme($n & 31))"});
    dice.rule("k", Texts{is_vector ? "((int2)($n, $n) % 8 - 3)" : "($n % 8 - 3)"});
    dice.rule("v", Texts{"(convert_float4(n - 24) / 16)", "(convert_float4(n.yzwx) / 64)",
                         "(convert_float4(n.zxyw & 1))"});
    dice.rule("rounding", Texts{"", "_rte", "_rtz", "_rtp", "_rtn"});
    return dice.expand(fmt::format("$T other = 0; const $T made = {}; result = {};", text,
                                   is_vector ? "(squash(made.x) + squash(made.y)) / 2" : "squash(made)"));
}

std::string integer_call(Dice& dice, int turn) {
    static const Texts calls = list_integer_calls();
    const std::string& text = calls[static_cast<std::size_t>(turn) * 997 % calls.size()];
    const bool is_vector = dice.chance(4);
    const std::string element =
        dice.one_of({"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"});
    add_type(dice, element, is_vector);
    dice.rule("pattern", Texts{"patterns[$n & 15]", "patterns[$n & 15]", "($n * 0x0765432107654321UL)"});
    add_operand(dice, "i", is_vector, "($E)$pattern");
    add_operand(dice, "s", is_vector, "($E)$n");
    // Not every kernel is to have values of 64 bits.
    const bool is_long =
        element.ends_with("long") || text.find("long") != std::string::npos || text.starts_with("upsample");
    return dice.expand(
        fmt::format("const {0}$N made = convert_{0}$N({1}); const {0} all = {2}; result = fold({3});",
                    is_long ? "ulong" : "uint", text, is_vector ? "made.x * 3 + made.y" : "made",
                    is_long ? "all + 5 * (all >> 32)" : "all"));
}

}  // namespace pixvet::testing
