#pragma once

#include <array>
#include <cstdint>

#include "support/any_of.hpp"

namespace pixvet {

/// The type of a scalar: a boolean (1 bit), an integer without sign, or a float.
struct Type {
    std::uint8_t bits = 0;
    bool is_float = false;
    bool operator==(const Type&) const = default;
};

constexpr Type bool1{1};
constexpr Type int32{32};
constexpr Type int64{64};
constexpr Type float32{32, true};
constexpr Type float64{64, true};

/// Every operation is total: where OpenCL leaves a result undefined, it is any value of the type.
enum class Op : std::uint8_t {
    // Leaves.
    constant,       ///< `value`: an integer, sign-extended; 0 or 1; or the bits of a double
    work_item,      ///< the global id less the offset, on axis `value`
    input,          ///< a number of the launch; `value` is a packed Input
    loop_variable,  ///< its value in the current iteration
    unknown,        ///< a result that is not modelled
    undefined,      ///< a variable that was never set
    // Data. Terms with the same `value` and operands are equal.
    memory,  ///< read from memory
    pixel,   ///< one channel of an image whose channel type is operand 0
    table,   ///< read from table `value` at the sum of the two operands, in bytes
    // Loops.
    exit,   ///< the operand's value in the last iteration of loop `value`
    holds,  ///< a condition that is true whenever the loops before it end
    // Integers, which wrap.
    add,
    sub,
    mul,
    sdiv,
    udiv,
    srem,
    urem,
    shl,
    lshr,
    ashr,
    bit_and,
    bit_or,
    bit_xor,
    smin,
    smax,
    umin,
    umax,
    sext,
    zext,
    trunc,
    // Conditions.
    eq,
    slt,
    ult,
    add_overflows,  ///< the exact result of signed operands does not fit their type
    sub_overflows,
    mul_overflows,
    negation,
    conjunction,
    disjunction,
    select,
    // Floats. A comparison with NaN is false.
    fadd,
    fmul,
    fdiv,
    fneg,
    fabs,
    fmin,
    fmax,
    fsqrt,
    fround,    ///< to a whole number; `value` is a Rounding
    fconvert,  ///< to another width
    fwave,     ///< sine or cosine
    fexp,      ///< an exponential, to any base
    fpow,      ///< of a base that is not negative, to a positive power; else any value
    fnear,     ///< within `value` units in the last place of the operand
    from_signed,
    from_unsigned,
    to_signed,  ///< towards zero; saturating if `value` is 1
    to_unsigned,
    feq,
    flt,
    fle,
};

enum class OpFamily {
    known,  ///< a leaf that the launch and the work-item fix
    data,   ///< a value that they do not fix; its `value` is a serial number
    table,
    loop,
    integer,  ///< arithmetic and comparisons
    logic,
    floating,  ///< takes or gives a float
};

constexpr OpFamily family_of(Op op) {
    switch (op) {
        case Op::constant:
        case Op::work_item:
        case Op::input: return OpFamily::known;
        case Op::loop_variable:
        case Op::unknown:
        case Op::undefined:
        case Op::memory:
        case Op::pixel: return OpFamily::data;
        case Op::table: return OpFamily::table;
        case Op::exit:
        case Op::holds: return OpFamily::loop;
        case Op::add:
        case Op::sub:
        case Op::mul:
        case Op::sdiv:
        case Op::udiv:
        case Op::srem:
        case Op::urem:
        case Op::shl:
        case Op::lshr:
        case Op::ashr:
        case Op::bit_and:
        case Op::bit_or:
        case Op::bit_xor:
        case Op::smin:
        case Op::smax:
        case Op::umin:
        case Op::umax:
        case Op::sext:
        case Op::zext:
        case Op::trunc:
        case Op::eq:
        case Op::slt:
        case Op::ult:
        case Op::add_overflows:
        case Op::sub_overflows:
        case Op::mul_overflows: return OpFamily::integer;
        case Op::negation:
        case Op::conjunction:
        case Op::disjunction:
        case Op::select: return OpFamily::logic;
        case Op::fadd:
        case Op::fmul:
        case Op::fdiv:
        case Op::fneg:
        case Op::fabs:
        case Op::fmin:
        case Op::fmax:
        case Op::fsqrt:
        case Op::fround:
        case Op::fconvert:
        case Op::fwave:
        case Op::fexp:
        case Op::fpow:
        case Op::fnear:
        case Op::from_signed:
        case Op::from_unsigned:
        case Op::to_signed:
        case Op::to_unsigned:
        case Op::feq:
        case Op::flt:
        case Op::fle: return OpFamily::floating;
    }
    return OpFamily::data;
}

enum class Rounding : std::uint8_t { down, up, to_zero, to_even, away };

/// One number that a launch fixes.
struct Input {
    enum Kind : std::uint8_t {
        dimensions,
        global_size,  // `index` is the axis
        local_size,
        global_offset,
        image_width,   // `index` is the parameter
        image_height,  // or the layers of an array of 1-D images
        image_depth,   // or the layers of an array of 2-D images
        channel_type,
        channel_order,
        sampler,
        buffer_bytes,
        scalar,
        member,  // of a struct that is passed by value; `lane` is its offset in bytes
    };
    Kind kind = dimensions;
    int index = 0;
    int lane = 0;

    bool is_of_range() const { return is_any_of(kind, dimensions, global_size, local_size, global_offset); }

    bool is_image_side() const { return is_any_of(kind, image_width, image_height, image_depth); }
    static Input image_side(int axis, int parameter) {
        return {static_cast<Kind>(image_width + axis), parameter};
    }

    std::int64_t packed() const { return std::int64_t{index} << 32 | std::int64_t{lane} << 8 | kind; }
    static Input unpack(std::int64_t value) {
        return {static_cast<Kind>(value & 0xFF), static_cast<int>(value >> 32),
                static_cast<int>(value >> 8 & 0xFFFFFF)};
    }
};

using TermId = int;
using LoopId = int;
constexpr TermId no_term = -1;
/// The kernel's body, which runs once.
constexpr LoopId no_loop = 0;

/// One scalar value that a work-item computes. Its operands have smaller ids.
struct Term {
    Op op = Op::constant;
    Type type;
    Type operand_type;  ///< of operand 0
    std::array<TermId, 3> operands{no_term, no_term, no_term};
    std::int64_t value = 0;
    LoopId loop = no_loop;  ///< the innermost loop in which it can change
    bool operator==(const Term&) const = default;
};

/// Whether equal operands give equal results, also for two work-items.
constexpr bool is_function(const Term& term) {
    return is_any_of(family_of(term.op), OpFamily::integer, OpFamily::logic, OpFamily::table) ||
           (term.op == Op::memory && term.operands[0] != no_term);
}

}  // namespace pixvet
