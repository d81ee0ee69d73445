#include "compiler/summary/prepare.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <pixvet/error.hpp>

namespace pixvet {
namespace {

constexpr unsigned most_instructions = 200'000;

template <class T>
std::vector<T*> all_of_kind(llvm::Function& function) {
    std::vector<T*> found;
    for (llvm::Instruction& instruction : llvm::instructions(function))
        if (auto* match = llvm::dyn_cast<T>(&instruction)) found.push_back(match);
    return found;
}

/// Clang allows one past the end where it takes only an address, and that includes `a[i].x` of a vector.
bool is_dereferenced_at_once(const llvm::BasicBlock& block) {
    for (const llvm::Instruction& instruction : block)
        if (llvm::isa<llvm::GetElementPtrInst>(instruction))
            return llvm::any_of(instruction.users(), [&](const llvm::User* user) {
                return llvm::getLoadStorePointerOperand(user) == &instruction;
            });
    return false;
}

void mark_subscripts(llvm::Function& function) {
    for (llvm::BranchInst* test : all_of_kind<llvm::BranchInst>(function)) {
        if (!test->isConditional()) continue;
        const auto* trap = llvm::dyn_cast<llvm::IntrinsicInst>(&test->getSuccessor(1)->front());
        if (trap == nullptr || trap->getIntrinsicID() != llvm::Intrinsic::ubsantrap) continue;
        llvm::IRBuilder<> build(test);
        const llvm::FunctionCallee marker = function.getParent()->getOrInsertFunction(
            subscript_marker, build.getVoidTy(), build.getInt64Ty(), build.getInt64Ty());
        llvm::BasicBlock* rest = test->getSuccessor(0);
        if (auto* compare = llvm::dyn_cast<llvm::ICmpInst>(test->getCondition())) {
            if (compare->getPredicate() == llvm::CmpInst::ICMP_ULT || is_dereferenced_at_once(*rest))
                build.CreateCall(marker, {compare->getOperand(0), compare->getOperand(1)});
        } else if (test->getCondition() == build.getFalse()) {
            build.CreateCall(marker, {build.getInt64(0), build.getInt64(0)});
        }
        build.CreateBr(rest);
        test->eraseFromParent();
    }
    llvm::EliminateUnreachableBlocks(function);
}

void mark_arguments(llvm::CallBase& call) {
    std::vector<llvm::Value*> numbers;
    for (llvm::Value* argument : call.args())
        if (llvm::isa<llvm::Instruction>(argument) && is_numeric(argument->getType()))
            numbers.push_back(argument);
    if (numbers.empty()) return;
    llvm::IRBuilder<> build(&call);
    build.CreateCall(call.getModule()->getOrInsertFunction(arguments_marker,
                                                           llvm::FunctionType::get(build.getVoidTy(), true)),
                     numbers);
}

void inline_helpers(llvm::Function& kernel) {
    std::vector<llvm::CallBase*> pending = all_of_kind<llvm::CallBase>(kernel);
    unsigned size = kernel.getInstructionCount();
    while (!pending.empty()) {
        llvm::CallBase* call = pending.back();
        pending.pop_back();
        const llvm::Function* callee = call->getCalledFunction();
        if (callee == nullptr || callee->isDeclaration()) continue;
        bool is_recursive = false;
        for (const llvm::DILocation* at = call->getDebugLoc(); at != nullptr; at = at->getInlinedAt())
            is_recursive = is_recursive || at->getScope()->getSubprogram() == callee->getSubprogram();
        size += callee->getInstructionCount();
        if (is_recursive || size > most_instructions) continue;
        mark_arguments(*call);
        llvm::InlineFunctionInfo inlined;
        llvm::InlineFunction(*call, inlined, false, nullptr, false);
        pending.insert(pending.end(), inlined.InlinedCallSites.begin(), inlined.InlinedCallSites.end());
    }
}

/// Takes the list of events apart, so that it can leave memory and each event be followed.
void split_waits(llvm::Function& kernel) {
    constexpr std::uint64_t most_events = 64;
    const std::vector<llvm::CallBase*> calls = all_of_kind<llvm::CallBase>(kernel);
    const auto is_to = [](const llvm::CallBase* call, llvm::StringRef name) {
        return call->getCalledOperand()->getName().contains(name);
    };
    const auto copy =
        llvm::find_if(calls, [&](const llvm::CallBase* call) { return is_to(call, "async_work_group_"); });
    if (copy == calls.end()) return;
    llvm::Type* event = (*copy)->getType();
    for (llvm::CallBase* call : calls) {
        if (!is_to(call, "_Z17wait_group_eventsi") || call->arg_size() != 2) continue;
        const auto* count = llvm::dyn_cast<llvm::ConstantInt>(call->getArgOperand(0));
        if (count == nullptr || count->isZero() || count->getZExtValue() > most_events) continue;
        llvm::IRBuilder<> build(call);
        const llvm::FunctionCallee marker =
            kernel.getParent()->getOrInsertFunction(wait_marker, build.getVoidTy(), event);
        llvm::Value* list = call->getArgOperand(1);
        if (auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastInst>(list)) list = cast->getPointerOperand();
        for (unsigned i = 0; i < count->getZExtValue(); ++i)
            build.CreateCall(marker, {build.CreateLoad(event, build.CreateConstGEP1_32(event, list, i))});
        call->eraseFromParent();
    }
}

/// LLVM would give a variable that is set on only some paths that value on all of them.
llvm::Instruction* start_undefined(llvm::AllocaInst& variable) {
    llvm::Module& module = *variable.getModule();
    llvm::IRBuilder<> build(variable.getNextNode());
    llvm::Constant* source =
        module.getOrInsertGlobal(undefined_source, llvm::ArrayType::get(build.getInt8Ty(), 1U << 30));
    llvm::Type* type = variable.getAllocatedType();
    if (type->isSingleValueType()) return build.CreateStore(build.CreateLoad(type, source), &variable);
    return build.CreateMemCpy(&variable, variable.getAlign(), source, variable.getAlign(),
                              module.getDataLayout().getTypeAllocSize(type).getFixedValue());
}

/// Whether every use of `pointer`, which is `offset` bytes into the variable, is an access that cannot be a
/// fault.
bool is_plainly_safe(const llvm::Value& pointer, std::int64_t offset, const llvm::AllocaInst& variable) {
    const llvm::DataLayout& layout = variable.getModule()->getDataLayout();
    const auto fits = [&](std::uint64_t bytes, llvm::Align alignment) {
        const std::uint64_t size = layout.getTypeAllocSize(variable.getAllocatedType());
        return offset >= 0 && bytes <= size && static_cast<std::uint64_t>(offset) <= size - bytes &&
               llvm::commonAlignment(variable.getAlign(), offset) >= alignment;
    };
    return llvm::all_of(pointer.users(), [&](const llvm::User* user) {
        if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(user))
            return fits(layout.getTypeStoreSize(load->getType()), load->getAlign());
        if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user))
            return store->getValueOperand() != &pointer &&
                   fits(layout.getTypeStoreSize(store->getValueOperand()->getType()), store->getAlign());
        if (const auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(user)) {
            const auto* length = llvm::dyn_cast<llvm::ConstantInt>(block->getLength());
            return length != nullptr && fits(length->getZExtValue(), llvm::Align(1));
        }
        llvm::APInt step(64, 0);
        if (const auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(user))
            return element->accumulateConstantOffset(layout, step) && step.isSignedIntN(32) &&
                   is_plainly_safe(*element, offset + step.getSExtValue(), variable);
        return llvm::isa<llvm::AddrSpaceCastInst>(user) && is_plainly_safe(*user, offset, variable);
    });
}

void promote_variables(llvm::Function& kernel) {
    llvm::DenseMap<llvm::AllocaInst*, llvm::Instruction*> starts;
    for (llvm::AllocaInst* variable : all_of_kind<llvm::AllocaInst>(kernel))
        starts[variable] = start_undefined(*variable);

    // Promoting a helper's pointer parameter may free the variable that it points to.
    llvm::DominatorTree dominators(kernel);
    for (;;) {
        std::vector<llvm::AllocaInst*> simple = all_of_kind<llvm::AllocaInst>(kernel);
        std::erase_if(simple, [](llvm::AllocaInst* variable) { return !llvm::isAllocaPromotable(variable); });
        if (simple.empty()) break;
        llvm::PromoteMemToReg(simple, dominators);
    }

    // SROA drops an access that it sees to be outside, so it gets only variables that have none.
    for (llvm::AllocaInst* variable : all_of_kind<llvm::AllocaInst>(kernel)) {
        if (is_plainly_safe(*variable, 0, *variable)) continue;
        starts[variable]->eraseFromParent();
        llvm::IRBuilder<> build(variable->getNextNode());
        build.CreateCall(
            kernel.getParent()->getOrInsertFunction(pin_marker, build.getVoidTy(), variable->getType()),
            {variable});
    }
    llvm::FunctionAnalysisManager analyses;
    analyses.registerPass([] { return llvm::PassInstrumentationAnalysis(); });
    analyses.registerPass([] { return llvm::DominatorTreeAnalysis(); });
    analyses.registerPass([] { return llvm::AssumptionAnalysis(); });
    analyses.registerPass([] { return llvm::TargetIRAnalysis(); });
    llvm::SROAPass(llvm::SROAOptions::PreserveCFG).run(kernel, analyses);
}

}  // namespace

bool is_numeric(const llvm::Type* type) {
    return type->isIntOrIntVectorTy() || type->isFPOrFPVectorTy();
}

bool is_undefined_source(const llvm::Value* pointer) {
    return llvm::getUnderlyingObject(pointer, 0)->getName() == llvm::StringRef(undefined_source);
}

const llvm::MemCpyInst* initialiser_of(const llvm::AllocaInst& variable) {
    const llvm::DataLayout& layout = variable.getModule()->getDataLayout();
    for (const llvm::User* user : variable.users()) {
        const auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(user);
        if (copy == nullptr || !llvm::isa<llvm::GlobalVariable>(copy->getRawSource())) continue;
        const auto* length = llvm::dyn_cast<llvm::ConstantInt>(copy->getLength());
        // Clang gives the constants this name.
        if (copy->getRawSource()->getName().starts_with("__const.") && length != nullptr &&
            length->equalsInt(layout.getTypeAllocSize(variable.getAllocatedType())))
            return copy;
    }
    return nullptr;
}

void prepare_module(llvm::Module& module) {
    for (llvm::Function& function : module) {
        if (!function.isDeclaration()) mark_subscripts(function);
        if (!function.isIntrinsic()) function.removeFnAttr(llvm::Attribute::Memory);
        for (llvm::Instruction& instruction : llvm::instructions(function)) {
            if (llvm::isa<llvm::OverflowingBinaryOperator>(instruction) && instruction.hasNoSignedWrap() &&
                instruction.getOpcode() != llvm::Instruction::Shl)
                instruction.setMetadata(signed_mark, llvm::MDNode::get(module.getContext(), {}));
            instruction.dropPoisonGeneratingFlags();
            if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
                call->removeFnAttr(llvm::Attribute::Memory);
            auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
            if (load != nullptr && load->getPointerAddressSpace() != 0) load->setVolatile(true);
        }
    }
}

llvm::Function& flatten_kernel(llvm::Module& module, const std::string& name) {
    llvm::Function* original = module.getFunction(name);
    if (original == nullptr || original->isDeclaration())
        throw SystemError("Clang made no code for the kernel " + name);
    llvm::ValueToValueMapTy copies;
    llvm::Function& kernel = *llvm::CloneFunction(original, copies);
    inline_helpers(kernel);
    llvm::EliminateUnreachableBlocks(kernel);
    split_waits(kernel);
    promote_variables(kernel);
    return kernel;
}

}  // namespace pixvet
