#include "compiler/passes/geometric.hpp"

#include <cmath>

namespace pixvet::lower {
namespace {

Value* dot(Builder& build, const Lanes& a, const Lanes& b) {
    Value* sum = build.CreateFMul(a[0], b[0]);
    for (std::size_t i = 1; i < a.size(); ++i) sum = multiply_add(build, a[i], b[i], sum);
    return sum;
}

Lanes scaled_lanes(Builder& build, Lanes lanes, Value* factor) {
    for (Value*& lane : lanes) lane = build.CreateFMul(lane, factor);
    return lanes;
}

Value* function_of(Builder& build, const std::string& name, Value* value) {
    return call_built_in(build, value->getType(), name, {"float"}, {value});
}

/// 2 to the power of `exponent` where the squares of the lanes would overflow, and its inverse where they
/// would vanish. Else 1.
Value* rescaling(Builder& build, const Lanes& lanes, int exponent) {
    Value* square = dot(build, lanes, lanes);
    return build.CreateSelect(
        build.CreateFCmpOGT(square, floating(build, 0x1p120)), floating(build, std::ldexp(1, exponent)),
        build.CreateSelect(build.CreateFCmpOLT(square, floating(build, 0x1p-100)),
                           floating(build, std::ldexp(1, -exponent)), floating(build, 1)));
}

constexpr int rescaling_exponent = 90;

Value* length(Builder& build, const Lanes& lanes, bool is_fast) {
    if (is_fast) return function_of(build, "sqrt", dot(build, lanes, lanes));
    const Lanes scaled = scaled_lanes(build, lanes, rescaling(build, lanes, -rescaling_exponent));
    return build.CreateFMul(length(build, scaled, true), rescaling(build, lanes, rescaling_exponent));
}

/// A vector of zeros stays as it is. One with infinite lanes points along those.
Value* normalize(Builder& build, Lanes lanes, bool is_fast) {
    if (!is_fast) {
        lanes = scaled_lanes(build, lanes, rescaling(build, lanes, -rescaling_exponent));
        Value* infinity = llvm::ConstantFP::getInfinity(build.getFloatTy());
        Value* is_infinite = build.CreateFCmpOEQ(dot(build, lanes, lanes), infinity);
        for (Value*& lane : lanes) {
            Value* unit =
                build.CreateMinNum(build.CreateMaxNum(lane, floating(build, -1)), floating(build, 1));
            Value* size = build.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, lane);
            Value* kept = build.CreateUIToFP(build.CreateFCmpOEQ(size, infinity), lane->getType());
            lane = build.CreateSelect(is_infinite, build.CreateFMul(unit, kept), lane);
        }
    }
    Value* square = dot(build, lanes, lanes);
    Value* factor = build.CreateSelect(build.CreateFCmpOEQ(square, floating(build, 0)), floating(build, 1),
                                       function_of(build, "rsqrt", square));
    return joined(build, scaled_lanes(build, lanes, factor));
}

Value* cross(Builder& build, const Lanes& a, const Lanes& b) {
    Lanes product(a.size(), llvm::Constant::getNullValue(a[0]->getType()));
    for (int i = 0; i < 3; ++i)
        product[i] = build.CreateFSub(build.CreateFMul(a[(i + 1) % 3], b[(i + 2) % 3]),
                                      build.CreateFMul(a[(i + 2) % 3], b[(i + 1) % 3]));
    return joined(build, product);
}

}  // namespace

Value* floating(Builder& build, double value) {
    return llvm::ConstantFP::get(build.getFloatTy(), value);
}

unsigned lanes_in(const llvm::Type* type) {
    const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
    return vector != nullptr ? vector->getNumElements() : 1;
}

Lanes lanes_of(Builder& build, Value* value) {
    if (!value->getType()->isVectorTy()) return {value};
    Lanes lanes;
    for (unsigned i = 0; i < lanes_in(value->getType()); ++i)
        lanes.push_back(build.CreateExtractElement(value, i));
    return lanes;
}

Value* joined(Builder& build, const Lanes& lanes) {
    if (lanes.size() == 1) return lanes[0];
    Value* vector = llvm::PoisonValue::get(llvm::FixedVectorType::get(lanes[0]->getType(), lanes.size()));
    for (unsigned i = 0; i < lanes.size(); ++i) vector = build.CreateInsertElement(vector, lanes[i], i);
    return vector;
}

Value* multiply_add(Builder& build, Value* a, Value* b, Value* c) {
    return build.CreateIntrinsic(llvm::Intrinsic::fmuladd, {a->getType()}, {a, b, c});
}

Value* across_lanes(Builder& build, llvm::CallInst& call, const std::string& name) {
    if (call.arg_empty()) return nullptr;
    const auto argument = [&](unsigned i) { return lanes_of(build, call.getArgOperand(i)); };
    if (name == "any" || name == "all") {
        Lanes booleans = argument(0);
        for (Value*& lane : booleans) lane = build.CreateIsNeg(lane);
        return build.CreateZExt(name == "any" ? build.CreateOr(booleans) : build.CreateAnd(booleans),
                                call.getType());
    }
    if (name == "dot") return dot(build, argument(0), argument(1));
    if (name == "cross") return cross(build, argument(0), argument(1));
    if (!call.getType()->getScalarType()->isFloatTy()) return nullptr;
    llvm::StringRef stem = name;
    const bool is_fast = stem.consume_front("fast_");
    if (stem == "length") return length(build, argument(0), is_fast);
    if (stem == "normalize") return normalize(build, argument(0), is_fast);
    if (stem != "distance") return nullptr;
    return length(build, lanes_of(build, build.CreateFSub(call.getArgOperand(0), call.getArgOperand(1))),
                  is_fast);
}

}  // namespace pixvet::lower
