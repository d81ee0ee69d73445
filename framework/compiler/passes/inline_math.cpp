#include "compiler/passes/inline_math.hpp"

#include <cmath>

#include "compiler/passes/geometric.hpp"

namespace pixvet::lower {
namespace {

Value* exp2_of(Builder& build, Value* x) {
    // NaN passes both tests. The scale is 0 at the one limit, and infinite at the other.
    Value* least = floating(build, -126.5);
    Value* most = floating(build, 128);
    x = build.CreateSelect(build.CreateFCmpOGT(least, x), least, x);
    x = build.CreateSelect(build.CreateFCmpOLT(most, x), most, x);
    // Adding this rounds to a whole number, whose low bits are then an exponent.
    Value* magic = floating(build, 0x1.8p23);
    Value* biased = build.CreateFAdd(build.CreateFSub(x, floating(build, 0.5)), magic);
    Value* whole = build.CreateFSub(biased, magic);
    Value* exponent = build.CreateAdd(build.CreateBitCast(biased, build.getInt32Ty()), build.getInt32(127));
    Value* scale = build.CreateBitCast(build.CreateShl(exponent, 23), build.getFloatTy());

    // The polynomial with the least relative error from 0 to 1, among those that give 1 for 0.
    constexpr std::array coefficients{1.0F,           0x1.62e42cp-1F,  0x1.ebfd58p-3F, 0x1.c68912p-5F,
                                      0x1.3d0b92p-7F, 0x1.46d64cp-10F, 0x1.c5417ap-13F};
    Value* part = build.CreateFSub(x, whole);
    Value* power = floating(build, coefficients.back());
    for (const float coefficient : llvm::drop_begin(llvm::reverse(coefficients)))
        power = multiply_add(build, power, part, floating(build, coefficient));
    return build.CreateFMul(power, scale);
}

/// A power of two keeps the squares from overflowing or vanishing. An infinity wins over NaN.
Value* hypot_of(Builder& build, Value* x, Value* y) {
    x = build.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, x);
    y = build.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, y);
    Value* sum = build.CreateFAdd(x, y);
    Value* is_large = build.CreateFCmpOGT(sum, floating(build, 0x1p40));
    Value* is_small = build.CreateFCmpOLT(sum, floating(build, 0x1p-40));
    const auto factor = [&](double if_large) {
        return build.CreateSelect(
            is_large, floating(build, if_large),
            build.CreateSelect(is_small, floating(build, 1 / if_large), floating(build, 1)));
    };
    Value* scale = factor(0x1p-90);
    Value* a = build.CreateFMul(x, scale);
    Value* b = build.CreateFMul(y, scale);
    Value* root = call_built_in(build, x->getType(), "sqrt", {"float"},
                                {multiply_add(build, a, a, build.CreateFMul(b, b))});
    Value* size = build.CreateFMul(root, factor(0x1p90));
    Value* infinity = floating(build, HUGE_VAL);
    Value* is_first = build.CreateFCmpOEQ(x, infinity);
    return build.CreateSelect(build.CreateOr(is_first, build.CreateFCmpOEQ(y, infinity)), infinity, size);
}

}  // namespace

void inline_math(Function& function) {
    for (llvm::CallInst* made : calls_to(function, "hypot(float, float)")) {
        Builder build(made);
        replace(*made, hypot_of(build, made->getArgOperand(0), made->getArgOperand(1)));
    }
    for (const char* name : {"exp2(float)", "native_exp2(float)", "half_exp2(float)"}) {
        for (llvm::CallInst* made : calls_to(function, name)) {
            Builder build(made);
            replace(*made, exp2_of(build, made->getArgOperand(0)));
        }
    }
}

}  // namespace pixvet::lower
