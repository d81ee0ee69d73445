#include "compiler/passes/built_in_table.hpp"

#include "compiler/passes/built_ins.hpp"
#include "support/text.hpp"

namespace pixvet::lower {
namespace {

const std::map<std::string, LaneFunction, std::less<>>& lane_functions() {
    namespace intrinsic = llvm::Intrinsic;
    using enum LaneFunction::Kind;
    constexpr bool continuous = true;
    static const auto by_name = [] {
        const std::initializer_list<std::pair<const char*, LaneFunction>> table{
            {"fabs", {one_instruction, 1, continuous, intrinsic::fabs}},
            {"fmin", {one_instruction, 1, continuous, intrinsic::minnum}},
            {"fmax", {one_instruction, 1, continuous, intrinsic::maxnum}},
            {"floor", {one_instruction, 1, !continuous, intrinsic::floor}},
            {"ceil", {one_instruction, 1, !continuous, intrinsic::ceil}},
            {"rint", {one_instruction, 1, !continuous, intrinsic::rint}},
            {"fma", {one_instruction, 1, continuous}},
            {"sqrt", {one_instruction, 8, continuous}},
            {"isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isfinite isinf "
             "isnan "
             "isnormal isordered isunordered signbit",
             {relation}},
            {"exp exp2 log log2 hypot", {transcendental, 30, continuous}},
            {"sin cos tanh", {transcendental, 60, continuous}},
            {"pow powr", {transcendental, 120, continuous}},
            {"exp10 expm1 log10 log1p", {transcendental, 40}},
            {"acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi atan2pi cbrt cosh cospi sinh sinpi "
             "tan tanpi",
             {transcendental, 80}},
            {"erf erfc lgamma tgamma pown rootn", {transcendental, 150}},
            {"smoothstep", {plain, 14, continuous}},
            {"divide recip rsqrt ilogb ldexp logb nextafter round", {plain, 8}},
            {"fmod remainder sincos", {plain, 80}},
            {"convert abs abs_diff add_sat bitselect clamp clz copysign degrees fdim fract hadd mad mad24 "
             "mad_hi mad_sat "
             "max maxmag min minmag mix mul24 mul_hi nan popcount radians rhadd rotate select sign step "
             "sub_sat trunc "
             "upsample",
             {plain, 2}},
        };
        std::map<std::string, LaneFunction, std::less<>> all;
        for (const auto& [names, function] : table)
            for (const std::string_view name : split(names, " ")) all.emplace(name, function);
        return all;
    }();
    return by_name;
}

}  // namespace

const LaneFunction* lane_function(llvm::StringRef name) {
    for (const char* prefix : {"native_", "half_"}) name.consume_front(prefix);
    const auto found =
        lane_functions().find(name.starts_with("convert_") ? "convert" : std::string_view(name));
    return found != lane_functions().end() ? &found->second : nullptr;
}

const LaneFunction* lane_function(const Instruction& instruction) {
    const auto* made = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (made == nullptr) return nullptr;
    if (made->getIntrinsicID() == llvm::Intrinsic::fmuladd) return lane_function("fma");
    const std::optional<BuiltIn> built_in = built_in_of(*made);
    return lane_function(built_in ? built_in->name : built_in_for(made->getIntrinsicID()));
}

std::string built_in_for(llvm::Intrinsic::ID intrinsic) {
    for (const auto& [name, function] : lane_functions())
        if (intrinsic != llvm::Intrinsic::not_intrinsic && function.intrinsic == intrinsic) return name;
    return {};
}

int vector_cost(Instruction& instruction) {
    if (const LaneFunction* function = lane_function(instruction)) return function->cost;
    if (as_call(&instruction, marker::decode) != nullptr) return 2;
    if (as_call(&instruction, marker::encode) != nullptr) return 4;
    if (instruction.isIntDivRem()) return llvm::isa<llvm::Constant>(instruction.getOperand(1)) ? 6 : 60;
    if (instruction.getOpcode() == Instruction::FDiv) return 8;
    return llvm::isa<llvm::BitCastInst, llvm::FreezeInst, llvm::GetElementPtrInst>(instruction) ? 0 : 1;
}

}  // namespace pixvet::lower
