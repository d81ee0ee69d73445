#include "compiler/passes/simplify.hpp"

#include <llvm/Analysis/LazyValueInfo.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/InstSimplifyPass.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/Scalarizer.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/LowerSwitch.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

#include "compiler/passes/analyses.hpp"

namespace pixvet::lower {
namespace {

/// Returns whether the pass changed anything.
template <class Pass>
bool run_pass(Function& function, Pass pass) {
    llvm::FunctionAnalysisManager analyses;
    const auto provide = [&](auto... kinds) {
        (analyses.registerPass([&] { return std::move(kinds); }), ...);
    };
    provide(llvm::PassInstrumentationAnalysis(), llvm::DominatorTreeAnalysis(),
            llvm::PostDominatorTreeAnalysis(), llvm::AssumptionAnalysis(), llvm::TargetIRAnalysis(),
            llvm::TargetLibraryAnalysis(), llvm::LazyValueAnalysis(),
            llvm::OptimizationRemarkEmitterAnalysis());
    return !pass.run(function, analyses).areAllPreserved();
}

void split_vector_accesses(Function& function) {
    for (Instruction* access : all_in(function)) {
        if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(access)) continue;
        const auto* type = llvm::dyn_cast<llvm::FixedVectorType>(llvm::getLoadStoreType(access));
        if (type == nullptr) continue;
        Builder build(access);
        llvm::Type* element = type->getElementType();
        const llvm::Align alignment =
            llvm::commonAlignment(llvm::getLoadStoreAlignment(access), element->getScalarSizeInBits() / 8);
        Value* loaded = access->getType()->isVoidTy() ? nullptr : llvm::PoisonValue::get(access->getType());
        for (unsigned i = 0; i < type->getNumElements(); ++i) {
            Value* place = build.CreateConstGEP1_32(element, llvm::getLoadStorePointerOperand(access), i);
            if (loaded != nullptr)
                loaded =
                    build.CreateInsertElement(loaded, build.CreateAlignedLoad(element, place, alignment), i);
            else
                build.CreateAlignedStore(build.CreateExtractElement(access->getOperand(0), i), place,
                                         alignment);
        }
        replace(*access, loaded);
    }
}

/// A channel that is stored as it was read keeps its code value, and 1 less that channel has the complement:
/// the floats in between are off by under 0.02 of a 16-bit code value.
Value* code_without_floats(llvm::CallInst& encode) {
    using namespace llvm::PatternMatch;  // NOLINT(google-build-using-namespace)
    Value* channel = encode.getArgOperand(0);
    Value* subtrahend = nullptr;
    const bool is_complement = match(channel, m_FSub(m_FPOne(), m_Value(subtrahend)));
    const llvm::CallInst* decode = as_call(is_complement ? subtrahend : channel, marker::decode);
    if (decode == nullptr || number(*decode, 1) != number(encode, 1)) return nullptr;
    Value* code = decode->getArgOperand(0);
    return is_complement ? Builder(&encode).CreateXor(code, (1U << number(encode, 1)) - 1) : code;
}

/// What LLVM does not know of the markers, and the one rule of InstCombine that loops and tests need.
Value* folded(Instruction& instruction) {
    using namespace llvm::PatternMatch;  // NOLINT(google-build-using-namespace)
    if (llvm::CallInst* encode = as_call(&instruction, marker::encode)) return code_without_floats(*encode);
    // A comparison of vectors gives -1, which is then tested or combined.
    Value* a = nullptr;
    Value* b = nullptr;
    if (!instruction.isBitwiseLogicOp() ||
        !match(&instruction, m_BinOp(m_SExt(m_Value(a)), m_SExt(m_Value(b)))) ||
        !a->getType()->isIntegerTy(1) || !b->getType()->isIntegerTy(1))
        return nullptr;
    Builder build(&instruction);
    const auto operation = llvm::cast<llvm::BinaryOperator>(instruction).getOpcode();
    return build.CreateSExt(build.CreateBinOp(operation, a, b), instruction.getType());
}

bool fold(Function& function) {
    bool changed = false;
    for (Instruction* instruction : all_in(function)) {
        Value* value = folded(*instruction);
        if (value == nullptr && !llvm::isa<llvm::AssumeInst, llvm::NoAliasScopeDeclInst>(instruction))
            continue;
        replace(*instruction, value);
        changed = true;
    }
    return changed;
}

unsigned size_of(const llvm::Loop& loop) {
    unsigned size = 0;
    for (const llvm::BasicBlock* block : loop.blocks()) size += block->size();
    return size;
}

/// An inner loop comes first, and is left if it is long: then the loop around it would not fit.
bool unroll_one_loop(Function& function, unsigned limit) {
    constexpr unsigned most_inner_rounds = 18;
    Analyses known(function);
    for (llvm::Loop* loop : std::vector(known.loops.begin(), known.loops.end())) {
        llvm::simplifyLoop(loop, &known.dominators, &known.loops, &known.evolution, &known.assumptions,
                           nullptr, false);
    }
    const llvm::SmallVector<llvm::Loop*, 4> loops = known.loops.getLoopsInPreorder();
    for (llvm::Loop* loop : llvm::reverse(loops)) {
        const std::uint64_t rounds = known.evolution.getSmallConstantMaxTripCount(loop);
        if (rounds == 0 || (rounds > most_inner_rounds && !loop->isOutermost()) ||
            function.getInstructionCount() + (rounds - 1) * size_of(*loop) > limit ||
            llvm::none_of(loop->blocks(), [&](const llvm::BasicBlock* block) {
                return loop->isLoopExiting(block) &&
                       known.evolution.getSmallConstantTripCount(loop, block) == rounds;
            }))
            continue;
        llvm::formLCSSARecursively(*loop->getOutermostLoop(), known.dominators, &known.loops,
                                   &known.evolution);
        llvm::UnrollLoopOptions options{};
        options.Count = rounds;
        const llvm::TargetTransformInfo costs(function.getParent()->getDataLayout());
        if (llvm::UnrollLoop(loop, options, &known.loops, &known.evolution, &known.dominators,
                             &known.assumptions, &costs, nullptr,
                             true) == llvm::LoopUnrollResult::FullyUnrolled)
            return true;
    }
    return false;
}

}  // namespace

void simplify(Function& function) {
    constexpr int most_rounds = 8;
    run_pass(function, llvm::SROAPass(llvm::SROAOptions::PreserveCFG));
    split_vector_accesses(function);
    run_pass(function, llvm::ScalarizerPass());
    bool changed = true;
    for (int round = 0; changed && round < most_rounds; ++round) {
        changed = run_pass(function, llvm::SimplifyCFGPass());
        changed |= run_pass(function, llvm::EarlyCSEPass());
        changed |= run_pass(function, llvm::InstSimplifyPass());
        changed |= fold(function);
        changed |= run_pass(function, llvm::ADCEPass());
    }
    // Integers wrap, whatever a pass has inferred.
    for (Instruction& instruction : llvm::instructions(function)) instruction.dropPoisonGeneratingFlags();
}

bool unroll_loops(Function& function, unsigned limit) {
    bool changed = false;
    for (; unroll_one_loop(function, limit); changed = true) simplify(function);
    simplify(function);
    return changed;
}

void remove_switches(Function& function) {
    run_pass(function, llvm::LowerSwitchPass());
}

void remove_dead_code(Function& function) {
    run_pass(function, llvm::ADCEPass());
}

}  // namespace pixvet::lower
