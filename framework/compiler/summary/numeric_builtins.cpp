#include "compiler/summary/numeric_builtins.hpp"

#include <algorithm>
#include <limits>

#include "support/text.hpp"

namespace pixvet {
namespace {

/// Built-ins that touch no memory but for a result through a pointer. Those not modelled below give any
/// value.
constexpr std::string_view pure_functions =
    "abs abs_diff acos acosh acospi add_sat all any asin asinh asinpi atan atan2 atan2pi atanh atanpi "
    "bitselect "
    "cbrt ceil clamp clz copysign cos cosh cospi cross ctz degrees distance divide dot erf erfc exp exp10 "
    "exp2 "
    "expm1 fabs fast_distance fast_length fast_normalize fdim floor fma fmax fmin fmod fract frexp hadd "
    "hypot "
    "ilogb isequal isfinite isgreater isgreaterequal isinf isless islessequal islessgreater isnan isnormal "
    "isnotequal isordered isunordered ldexp length lgamma lgamma_r log log10 log1p log2 logb mad mad24 "
    "mad_hi "
    "mad_sat max maxmag min minmag mix modf mul24 mul_hi nan nextafter normalize popcount pow pown powr "
    "radians "
    "recip remainder remquo rhadd rint rootn rotate round rsqrt select shuffle shuffle2 sign signbit sin "
    "sincos "
    "sinh sinpi smoothstep sqrt step sub_sat tan tanh tanpi tgamma trunc upsample";

/// The error that C 7.4 allows the sines and the exponentials.
constexpr int transcendental_ulps = 4;

/// At most the sum of the lanes' magnitudes, but for the error of C 7.4, and for squares that overflow or
/// vanish.
TermId length_of(Builder& build, LoopId loop, const Lanes& lanes) {
    const Type type = build.type(lanes[0]);
    const TermId some = build.make(Op::fabs, build.fresh(Op::unknown, type, loop));
    if (type.bits < 32) return some;
    TermId sum = build.floating(0x1p-60, type);
    for (const TermId lane : lanes) sum = build.make(Op::fadd, sum, build.make(Op::fabs, lane));
    const TermId overflow =
        build.make(Op::fmul, build.make(Op::fmul, sum, sum), build.floating(0x1p-100, type));
    return build.make(
        Op::fmin, some,
        build.make(Op::fadd, build.make(Op::fmul, sum, build.floating(0x1.01p0, type)), overflow));
}

/// C 6.15.13.
Lanes shuffled(Builder& build, const std::vector<Lanes>& arguments) {
    Lanes choices;
    for (const Lanes& vector : std::span(arguments).first(arguments.size() - 1))
        choices.insert(choices.end(), vector.begin(), vector.end());
    Lanes result;
    for (const TermId mask : arguments.back()) {
        const TermId index =
            build.make(Op::bit_and, mask, build.integer(std::ssize(choices) - 1, build.type(mask)));
        TermId chosen = choices[0];
        for (int i = 1; i < std::ssize(choices); ++i)
            chosen = build.select(build.equals(index, i), choices[i], chosen);
        result.push_back(chosen);
    }
    return result;
}

/// One lane of a call.
class Lane {
public:
    Lane(Builder& build, LoopId loop, const Callee& callee, Lanes arguments, Type type, bool is_vector)
        : build_(build),
          loop_(loop),
          callee_(callee),
          name_(callee.name),
          in_(std::move(arguments)),
          type_(type),
          is_vector_(is_vector) {}

    TermId result() {
        if (name_.starts_with("convert_")) return convert();
        if (name_ == "select") {
            const TermId zero = build_.integer(0, build_.type(in_[2]));
            const TermId second =
                is_vector_ ? build_.make(Op::slt, in_[2], zero) : build_.negation(build_.equals(in_[2], 0));
            return build_.select(second, in_[1], in_[0]);
        }
        if (!build_.type(in_[0]).is_float)
            return type_.is_float || build_.type(in_[0]) != type_ ? any() : integer();
        if (type_.is_float) return floating();
        const TermId holds = relation();
        return holds == no_term ? any() : build_.resize(holds, type_, is_vector_);
    }

private:
    TermId any() { return build_.fresh(Op::unknown, type_, loop_); }
    bool is_signed() const { return !callee_.is_unsigned.at(0); }
    TermId make(Op op, TermId a, TermId b = no_term) { return build_.make(op, a, b); }
    TermId least(TermId a, TermId b) { return make(is_signed() ? Op::smin : Op::umin, a, b); }
    TermId most(TermId a, TermId b) { return make(is_signed() ? Op::smax : Op::umax, a, b); }
    TermId less(TermId a, TermId b) { return make(is_signed() ? Op::slt : Op::ult, a, b); }
    TermId wide(int i) { return build_.resize(in_[i], int64, is_signed()); }
    TermId round(TermId x, Rounding how) {
        return build_.make(Op::fround, build_.type(x), x, no_term, static_cast<int>(how));
    }
    TermId is_number(TermId x) {
        return make(Op::fle, build_.floating(-std::numeric_limits<double>::infinity(), build_.type(x)), x);
    }

    /// Brings an integer into the range of the result's type.
    TermId saturate(TermId value, bool from_signed, bool to_signed) {
        const Type from = build_.type(value);
        const int from_digits = from.bits - (from_signed ? 1 : 0);
        const int to_digits = type_.bits - (to_signed ? 1 : 0);
        const auto top = static_cast<std::int64_t>((Wide{1} << to_digits) - 1);
        if (from_signed && (!to_signed || to_digits < from_digits))
            value = make(Op::smax, value, build_.integer(to_signed ? -top - 1 : 0, from));
        if (to_digits < from_digits)
            value = make(from_signed ? Op::smin : Op::umin, value, build_.integer(top, from));
        return build_.resize(value, type_, from_signed);
    }

    /// C 6.4.3.
    TermId convert() {
        const bool to_signed = !name_.starts_with("convert_u");
        const bool saturates = name_.find("_sat") != std::string::npos;
        const Type from = build_.type(in_[0]);
        if (type_.is_float && from.is_float)
            return from == type_ ? in_[0] : build_.make(Op::fconvert, type_, in_[0]);
        if (type_.is_float)
            return build_.make(is_signed() ? Op::from_signed : Op::from_unsigned, type_, in_[0]);
        if (!from.is_float)
            return saturates ? saturate(in_[0], is_signed(), to_signed)
                             : build_.resize(in_[0], type_, is_signed());
        TermId whole = in_[0];
        if (name_.ends_with("_rte")) whole = round(whole, Rounding::to_even);
        if (name_.ends_with("_rtp")) whole = round(whole, Rounding::up);
        if (name_.ends_with("_rtn")) whole = round(whole, Rounding::down);
        return build_.make(to_signed ? Op::to_signed : Op::to_unsigned, type_, whole, no_term,
                           saturates ? 1 : 0);
    }

    /// The product is the implementation's own unless both factors fit 24 bits (C 6.15.3).
    TermId product24() {
        TermId fits = build_.boolean(true);
        for (const int i : {0, 1}) {
            const TermId shifted = make(Op::add, in_[i], build_.integer(is_signed() ? 1 << 23 : 0));
            fits = build_.both(fits, make(Op::ult, shifted, build_.integer(1 << 24)));
        }
        const TermId product = make(Op::mul, in_[0], in_[1]);
        return build_.select(fits, product, any());
    }

    /// C 6.15.3.
    TermId integer() {
        if (name_ == "min") return least(in_[0], in_[1]);
        if (name_ == "max") return most(in_[0], in_[1]);
        if (name_ == "clamp") {
            const TermId clamped = least(most(in_[0], in_[1]), in_[2]);
            const TermId is_undefined = less(in_[2], in_[1]);
            return build_.select(is_undefined, any(), clamped);
        }
        if (name_ == "abs")
            return is_signed() ? most(in_[0], make(Op::sub, build_.integer(0, type_), in_[0])) : in_[0];
        if (name_ == "abs_diff") {
            const TermId larger = most(in_[0], in_[1]);
            return make(Op::sub, larger, least(in_[0], in_[1]));
        }
        if (name_ == "bitselect") {
            const TermId change = make(Op::bit_xor, in_[0], in_[1]);
            return make(Op::bit_xor, in_[0], make(Op::bit_and, change, in_[2]));
        }
        if (name_ == "mul_hi" && type_ != int64) {
            const TermId first = wide(0);
            const TermId product = make(Op::mul, first, wide(1));
            return build_.resize(
                make(is_signed() ? Op::ashr : Op::lshr, product, build_.integer(type_.bits, int64)), type_,
                false);
        }
        if (name_ == "mul24") return product24();
        if (name_ == "mad24") return make(Op::add, product24(), in_[2]);
        if (is_one_of(name_, "clz ctz popcount")) {
            const TermId count = any();
            return make(Op::umin, count, build_.integer(type_.bits, type_));
        }
        if (type_ == int64 || !is_one_of(name_, "add_sat sub_sat hadd rhadd")) return any();
        const TermId first = wide(0);
        const TermId exact = make(name_ == "sub_sat" ? Op::sub : Op::add, first, wide(1));
        if (name_.ends_with("_sat")) return saturate(exact, true, is_signed());
        const TermId sum = make(Op::add, exact, build_.integer(name_ == "rhadd" ? 1 : 0, int64));
        return build_.resize(make(Op::ashr, sum, build_.integer(1, int64)), type_, true);
    }

    TermId number(double value) { return build_.floating(value, type_); }
    TermId between(TermId low, TermId high) { return make(Op::fmin, make(Op::fmax, any(), low), high); }
    TermId is_moderate(TermId x) { return make(Op::flt, make(Op::fabs, x), number(0x1p100)); }

    /// Those whose range alone is modelled, with the errors that C 7.4 allows.
    TermId bounded() {
        const TermId x = in_[0];
        const TermId zero = number(0);
        const auto with_sign = [&](TermId size) {
            return between(build_.select(make(Op::fle, zero, x), zero, make(Op::fneg, size)), size);
        };
        if (name_ == "sign") return with_sign(number(1));
        const TermId y = in_[1];
        const TermId are_moderate = build_.both(is_moderate(x), is_moderate(y));
        if (name_ == "fmod") {
            const TermId size = make(Op::fabs, y);
            const Range known = build_.terms()[size].op == Op::constant ? build_.terms().evaluate(size, {})
                                                                        : Range::all(type_);
            const TermId below = known.single() ? number(next_float(known.low, 0, type_)) : size;
            return build_.select(build_.both(are_moderate, make(Op::flt, number(0x1p-100), size)),
                                 with_sign(below), any());
        }
        if (name_ == "smoothstep") {
            const TermId is_step = make(Op::flt, number(0x1p-100), make(Op::fadd, y, make(Op::fneg, x)));
            return build_.select(build_.both(build_.both(are_moderate, is_step), is_number(in_[2])),
                                 between(number(-0x1p-16), number(1 + 0x1p-16)), any());
        }
        const TermId is_share = build_.both(make(Op::fle, zero, in_[2]), make(Op::fle, in_[2], number(1)));
        const TermId error =
            make(Op::fadd, number(0x1p-9),
                 make(Op::fmul, make(Op::fadd, make(Op::fabs, x), make(Op::fabs, y)), number(0x1p-21)));
        const TermId mixed = between(make(Op::fadd, make(Op::fmin, x, y), make(Op::fneg, error)),
                                     make(Op::fadd, make(Op::fmax, x, y), error));
        return build_.select(build_.both(are_moderate, is_share), mixed, any());
    }

    /// C 6.15.2 and 6.15.4.
    TermId floating() {
        constexpr std::array roundings{std::pair{"floor", Rounding::down}, std::pair{"ceil", Rounding::up},
                                       std::pair{"trunc", Rounding::to_zero},
                                       std::pair{"rint", Rounding::to_even},
                                       std::pair{"round", Rounding::away}};
        const TermId x = in_[0];
        for (const auto& [name, rounding] : roundings)
            if (name_ == name) return round(x, rounding);
        if (name_ == "fabs") return make(Op::fabs, x);
        if (name_ == "sqrt") return make(Op::fsqrt, x);
        if (name_ == "fma" || name_ == "mad") return make(Op::fadd, make(Op::fmul, x, in_[1]), in_[2]);
        if (name_ == "fmin" || name_ == "fmax") return make(name_ == "fmin" ? Op::fmin : Op::fmax, x, in_[1]);
        if (name_ == "min" || name_ == "max") {  // undefined for NaN
            const TermId first = is_number(x);
            const TermId is_defined = build_.both(first, is_number(in_[1]));
            const TermId extreme = make(name_ == "min" ? Op::fmin : Op::fmax, x, in_[1]);
            return build_.select(is_defined, extreme, any());
        }
        if (name_ == "clamp") {
            const TermId clamped = make(Op::fmin, make(Op::fmax, x, in_[1]), in_[2]);
            const TermId is_undefined = make(Op::flt, in_[2], in_[1]);
            return build_.select(is_undefined, any(), clamped);
        }
        if (name_ == "step") {
            const TermId zero = build_.floating(0, type_);
            const TermId one = build_.floating(1, type_);
            return build_.select(make(Op::flt, in_[1], x), zero, one);
        }
        if (name_ == "fract") {
            const TermId rest = make(Op::fabs, make(Op::fadd, x, make(Op::fneg, round(x, Rounding::down))));
            const TermId below_one = make(Op::fmin, rest, build_.floating(next_float(1, 0, type_), type_));
            const TermId is_defined = is_number(rest);
            return build_.select(is_defined, below_one, any());
        }
        if (name_ == "hypot") return length_of(build_, loop_, in_);
        if (name_ == "pow" || name_ == "powr")
            return build_.make(Op::fpow, type_, x, in_[1], name_ == "pow" ? 0 : 1);
        if (is_one_of(name_, "sign smoothstep mix fmod")) return type_.bits < 32 ? any() : bounded();
        if (name_ == "atan2") {
            const TermId first = is_number(x);
            const TermId is_defined = build_.both(first, is_number(in_[1]));
            // Pi, and the 6 ulps that C 7.4 allows.
            const TermId above = make(Op::fmax, any(), build_.floating(-0x1.922p1, type_));
            const TermId angle = make(Op::fmin, above, build_.floating(0x1.922p1, type_));
            return type_.bits < 32 ? any() : build_.select(is_defined, angle, any());
        }
        const bool is_wave = is_one_of(name_, "sin cos sinpi cospi sincos");
        if (!is_wave && !is_one_of(name_, "exp exp2 exp10")) return any();
        // Terms that are equal have one value, so each function is its own.
        const auto which = static_cast<std::int64_t>(pure_functions.find(' ' + name_ + ' '));
        const TermId exact = build_.make(is_wave ? Op::fwave : Op::fexp, type_, x, no_term, which);
        return build_.make(Op::fnear, type_, exact, no_term, transcendental_ulps);
    }

    /// C 6.15.6.
    TermId relation() {
        const TermId x = in_[0];
        const auto below_infinity = [&] {
            const TermId size = make(Op::fabs, x);
            return make(Op::flt, size,
                        build_.floating(std::numeric_limits<double>::infinity(), build_.type(x)));
        };
        if (name_ == "isnan") return build_.negation(is_number(x));
        if (name_ == "isfinite") return below_infinity();
        if (name_ == "isequal") return make(Op::feq, x, in_[1]);
        if (name_ == "isnotequal") return build_.negation(make(Op::feq, x, in_[1]));
        if (name_ == "isless") return make(Op::flt, x, in_[1]);
        if (name_ == "islessequal") return make(Op::fle, x, in_[1]);
        if (name_ == "isgreater") return make(Op::flt, in_[1], x);
        return name_ == "isgreaterequal" ? make(Op::fle, in_[1], x) : no_term;
    }

    Builder& build_;
    LoopId loop_;
    const Callee& callee_;
    const std::string& name_;
    Lanes in_;
    Type type_;
    bool is_vector_;
};

TermId reduce_signs(Builder& build, const Lanes& vector, bool all) {
    TermId result = build.boolean(all);
    for (const TermId lane : vector) {
        const TermId is_set = build.make(Op::slt, lane, build.integer(0, build.type(lane)));
        result = all ? build.both(result, is_set) : build.either(result, is_set);
    }
    return build.resize(result, int32, false);
}

/// C 7.4 allows an error of 2n - 1 epsilons of the square of the largest lane.
TermId dot_product(Builder& build, LoopId loop, const Lanes& a, const Lanes& b) {
    TermId sum = build.floating(0);
    TermId largest = build.floating(0);
    for (std::size_t i = 0; i < a.size(); ++i) {
        sum = build.make(Op::fadd, sum, build.make(Op::fmul, a[i], b[i]));
        for (const TermId lane : {a[i], b[i]})
            largest = build.make(Op::fmax, largest, build.make(Op::fabs, lane));
    }
    const TermId share =
        build.make(Op::from_signed, float32, build.fresh(Op::unknown, {8}, loop));  // -128 to 127
    const TermId unit = build.make(Op::fmul, build.make(Op::fmul, largest, largest), build.floating(0x1p-27));
    return build.make(Op::fadd, sum, build.make(Op::fmul, unit, share));
}

}  // namespace

bool is_one_of(std::string_view name, std::string_view names) {
    const std::vector<std::string_view> words = split(names, " ");
    return std::ranges::find(words, name) != words.end();
}

bool is_atomic(std::string_view name) {
    return (name.starts_with("atomic_") || name.starts_with("atom_")) &&
           is_one_of(name.substr(name.find('_') + 1), "add sub xchg inc dec cmpxchg min max and or xor");
}

std::optional<Lanes> numeric_builtin(Builder& build, LoopId loop, const Callee& callee,
                                     const std::vector<Lanes>& arguments, const std::vector<Type>& result) {
    std::string_view name = callee.name;
    if (name.starts_with("native_") || name.starts_with("half_")) name.remove_prefix(name.find('_') + 1);
    if (!name.starts_with("convert_") && !is_one_of(name, pure_functions)) return std::nullopt;
    if (arguments.empty() || std::ranges::any_of(arguments, &Lanes::empty)) return std::nullopt;
    if (name == "any" || name == "all") return Lanes{reduce_signs(build, arguments[0], name == "all")};

    if (name == "shuffle" || name == "shuffle2") return shuffled(build, arguments);
    if (is_one_of(name, "length distance fast_length fast_distance")) {
        Lanes lanes;
        for (const Lanes& argument : arguments) lanes.insert(lanes.end(), argument.begin(), argument.end());
        return Lanes{length_of(build, loop, lanes)};
    }
    if (name == "dot" && result.at(0) == float32)
        return Lanes{dot_product(build, loop, arguments[0], arguments.at(1))};

    Lanes value;
    for (std::size_t i = 0; i < result.size(); ++i) {
        Lanes lane;  // a scalar argument goes with every lane
        for (const Lanes& argument : arguments) lane.push_back(argument[i % argument.size()]);
        value.push_back(Lane(build, loop, callee, lane, result[i], result.size() > 1).result());
    }
    return value;
}

}  // namespace pixvet
