#include "compiler/passes/built_ins.hpp"

#include <fmt/core.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/passes/built_in_table.hpp"
#include "compiler/passes/geometric.hpp"

namespace pixvet::lower {
namespace {

namespace intrinsic = llvm::Intrinsic;

bool is_relation(const std::string& name) {
    return lane_function(name)->kind == LaneFunction::relation;
}

std::string without_lanes(std::string_view name) {
    return std::string(name.substr(0, name.find_first_of("0123456789")));
}

/// "convert_int4_sat" with the count of `lanes` in place of its own.
std::string with_lanes(const std::string& name, const std::string& lanes) {
    constexpr std::string_view prefix = "convert_";
    if (!name.starts_with(prefix)) return name;
    const std::size_t end = std::min(name.find('_', prefix.size()), name.size());
    return without_lanes(name.substr(0, end)) + lanes + name.substr(end);
}

/// One lane of a call.
struct Lane {
    std::string name;
    std::vector<std::string> types;
    std::vector<Value*> in;
    llvm::Type* result = nullptr;
    bool is_of_vector = false;

    bool is_signed() const { return types[0][0] != 'u'; }
};

Value* conversion(Builder& build, const Lane& lane) {
    const std::string_view target = std::string_view(lane.name).substr(std::size("convert_") - 1);
    if (target.find('_') != std::string_view::npos) return nullptr;
    const auto operation =
        llvm::CastInst::getCastOpcode(lane.in[0], lane.is_signed(), lane.result, target[0] != 'u');
    return build.CreateCast(operation, lane.in[0], lane.result);
}

Value* on_integers(Builder& build, const Lane& lane) {
    const auto& [name, types, in, result, is_of_vector] = lane;
    const auto below = [&](Value* a, Value* b) {
        return lane.is_signed() ? build.CreateICmpSLT(a, b) : build.CreateICmpULT(a, b);
    };
    // A constant bound comes second, so that a value which equals it is known to be itself.
    const auto bounded = [&](Value* a, Value* b, bool from_below) {
        if (llvm::isa<llvm::Constant>(a)) std::swap(a, b);
        return build.CreateSelect(from_below ? below(a, b) : below(b, a), b, a);
    };
    if (name == "min" || name == "max") return bounded(in[0], in[1], name == "max");
    if (name == "clamp") return bounded(bounded(in[0], in[1], true), in[2], false);
    if (name == "mul24") return build.CreateMul(in[0], in[1]);
    if (name == "mad24") return build.CreateAdd(build.CreateMul(in[0], in[1]), in[2]);
    if (name != "abs") return nullptr;
    return build.CreateSelect(below(in[0], llvm::Constant::getNullValue(result)), build.CreateNeg(in[0]),
                              in[0]);
}

Value* on_floats(Builder& build, const Lane& lane) {
    const auto& [name, types, in, result, is_of_vector] = lane;
    if (const intrinsic::ID id = lane_function(name)->intrinsic; id != intrinsic::not_intrinsic)
        return build.CreateIntrinsic(id, {result}, in);
    if (name == "min") return build.CreateMinNum(in[0], in[1]);
    if (name == "max") return build.CreateMaxNum(in[0], in[1]);
    if (name == "clamp") return build.CreateMinNum(build.CreateMaxNum(in[0], in[1]), in[2]);
    if (name == "mad") return multiply_add(build, in[0], in[1], in[2]);
    if (name == "mix") return multiply_add(build, build.CreateFSub(in[1], in[0]), in[2], in[0]);
    if (name == "sincos") {
        build.CreateStore(call_built_in(build, result, "cos", {types[0]}, {in[0]}), in[1]);
        return call_built_in(build, result, "sin", {types[0]}, {in[0]});
    }
    if (name != "fract") return nullptr;
    Value* whole = build.CreateUnaryIntrinsic(intrinsic::floor, in[0]);
    build.CreateStore(whole, in[1]);
    llvm::APFloat under_one(result->getFltSemantics(), 1);
    under_one.next(true);
    Value* most = llvm::ConstantFP::get(result, under_one);
    Value* part = build.CreateFSub(in[0], whole);
    // A zero and an infinity give a zero of their own sign, and NaN stays NaN.
    return build.CreateSelect(build.CreateFCmpOEQ(in[0], build.CreateFAdd(in[0], in[0])),
                              call_built_in(build, result, "copysign", {types[0], types[0]},
                                            {llvm::ConstantFP::get(result, 0), in[0]}),
                              build.CreateSelect(build.CreateFCmpOGT(part, most), most, part));
}

Value* value_of(Builder& build, const Lane& lane) {
    const auto& [name, types, in, result, is_of_vector] = lane;
    if (name == "select")
        return build.CreateSelect(is_of_vector ? build.CreateIsNeg(in[2]) : build.CreateIsNotNull(in[2]),
                                  in[1], in[0]);
    if (is_relation(name)) {
        if (types[0] != "float") give_up(fmt::format("it calls {} on a {}", name, types[0]));
        Value* condition = call_built_in(build, result, name, types, in);
        return is_of_vector ? build.CreateNeg(condition) : condition;
    }
    Value* lowered = name.starts_with("convert_")      ? conversion(build, lane)
                     : in[0]->getType()->isIntegerTy() ? on_integers(build, lane)
                                                       : on_floats(build, lane);
    return lowered != nullptr ? lowered : call_built_in(build, result, name, types, in);
}

Value* lane_by_lane(Builder& build, llvm::CallInst& call, const BuiltIn& function) {
    const bool is_vector = call.getType()->isVectorTy();
    Lane lane{with_lanes(function.name, ""), {}, {}, call.getType()->getScalarType(), is_vector};
    for (const BuiltIn::Argument& argument : function.arguments)
        lane.types.push_back(without_lanes(argument.type));
    Lanes values(lanes_in(call.getType()));
    for (unsigned i = 0; i < values.size(); ++i) {
        lane.in.clear();
        for (Value* given : call.args())
            lane.in.push_back(given->getType()->isPointerTy()
                                  ? build.CreateConstGEP1_32(lane.result, given, i)
                              : given->getType()->isVectorTy() ? build.CreateExtractElement(given, i)
                                                               : given);
        values[i] = value_of(build, lane);
    }
    return joined(build, values);
}

Value* vector_load(Builder& build, llvm::CallInst& call) {
    llvm::Type* element = call.getType()->getScalarType();
    Value* first = build.CreateMul(call.getArgOperand(0), build.getInt64(lanes_in(call.getType())));
    return build.CreateAlignedLoad(call.getType(), build.CreateGEP(element, call.getArgOperand(1), first),
                                   llvm::Align(element->getScalarSizeInBits() / 8));
}

}  // namespace

std::optional<BuiltIn> built_in_of(const llvm::CallInst& call) {
    const Function* callee = call.getCalledFunction();
    if (callee == nullptr || !callee->isDeclaration()) return std::nullopt;
    return parse_built_in(llvm::demangle(callee->getName().str()));
}

void split_built_ins(Function& function) {
    for (llvm::CallInst* call : all_in<llvm::CallInst>(function)) {
        const llvm::StringRef symbol = call->getCalledOperand()->getName();
        if (symbol.starts_with("px.") || llvm::isa<llvm::MemIntrinsic>(call) ||
            call->getIntrinsicID() == intrinsic::fmuladd)
            continue;
        const std::optional<BuiltIn> built_in = built_in_of(*call);
        Builder build(call);
        Value* value = !built_in                                  ? nullptr
                       : lane_function(built_in->name) != nullptr ? lane_by_lane(build, *call, *built_in)
                       : without_lanes(built_in->name) == "vload"
                           ? vector_load(build, *call)
                           : across_lanes(build, *call, built_in->name);
        if (value == nullptr)
            give_up(call->isInlineAsm()
                        ? "it has inline assembly"
                        : fmt::format("it calls {}", built_in ? built_in->name : symbol.str()));
        replace(*call, value);
    }
}

void name_intrinsics(Function& function) {
    for (llvm::IntrinsicInst* call : all_in<llvm::IntrinsicInst>(function)) {
        const std::string name = built_in_for(call->getIntrinsicID());
        if (name.empty()) continue;
        Builder build(call);
        const std::vector<Value*> arguments(call->arg_begin(), call->arg_end());
        replace(*call, call_built_in(build, call->getType(), name,
                                     std::vector(arguments.size(), type_name(call->getType())), arguments));
    }
}

/// A kernel as written never has one pixel's value beside another's, so a library's faults in wide vectors
/// are lowering's to avoid. With AVX-512, PoCL 3.1's pow of doubles is wrong beside a lane that is 0. Lanes
/// of 64 bits take several registers and gain little, so only what is one instruction keeps them together.
bool has_trusted_vector_form(const llvm::CallInst& scalar) {
    const auto is_long = [](const Value* value) { return value->getType()->getScalarSizeInBits() == 64; };
    return scalar.getIntrinsicID() != intrinsic::not_intrinsic ||
           (!is_long(&scalar) && llvm::none_of(scalar.args(), is_long)) ||
           lane_function(scalar)->kind == LaneFunction::one_instruction;
}

bool is_transcendental(const llvm::CallInst& call) {
    const LaneFunction* function = call.getType()->isFloatTy() ? lane_function(call) : nullptr;
    return function != nullptr && function->kind == LaneFunction::transcendental;
}

Value* call_on_vectors(Builder& build, const llvm::CallInst& scalar, llvm::ArrayRef<Value*> arguments) {
    const unsigned lanes = lanes_in(arguments[0]->getType());
    llvm::Type* result = llvm::FixedVectorType::get(scalar.getType(), lanes);
    if (scalar.getIntrinsicID() != intrinsic::not_intrinsic)
        return build.CreateIntrinsic(scalar.getIntrinsicID(), {result}, arguments);
    const BuiltIn function = *built_in_of(scalar);
    std::vector<std::string> types;
    types.reserve(arguments.size());
    for (const BuiltIn::Argument& argument : function.arguments)
        types.push_back(argument.type + std::to_string(lanes));
    Value* value =
        call_built_in(build, result, with_lanes(function.name, std::to_string(lanes)), types, arguments);
    return is_relation(function.name) ? build.CreateNeg(value) : value;
}

}  // namespace pixvet::lower
