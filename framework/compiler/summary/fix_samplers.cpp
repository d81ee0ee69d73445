#include "compiler/summary/fix_samplers.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "check/sampler_fix.hpp"

namespace pixvet {
namespace {

llvm::CallInst* call_to(llvm::Value* value, std::string_view part_of_name) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(value);
    const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    return callee != nullptr && callee->isDeclaration() && callee->getName().contains(part_of_name) ? call
                                                                                                    : nullptr;
}

}  // namespace

void fix_samplers(llvm::Function& kernel) {
    for (llvm::Instruction& instruction : llvm::instructions(kernel)) {
        llvm::CallInst* read = call_to(&instruction, "read_image");
        if (read == nullptr || read->arg_size() < 3) continue;
        const llvm::CallInst* sampler = call_to(read->getArgOperand(1), "__translate_sampler_initializer");
        const auto* flags =
            sampler != nullptr ? llvm::dyn_cast<llvm::ConstantInt>(sampler->getArgOperand(0)) : nullptr;
        if (flags == nullptr) continue;
        const std::int64_t fixed =
            fixed_sampler(flags->getSExtValue(), read->getArgOperand(2)->getType()->isIntOrIntVectorTy(),
                          read->getType()->isIntOrIntVectorTy());
        // Other reads may share the sampler, and need another fix.
        auto* own = llvm::cast<llvm::CallInst>(sampler->clone());
        own->setArgOperand(0, llvm::ConstantInt::get(flags->getType(), fixed));
        own->insertBefore(read);
        read->setArgOperand(1, own);
    }
}

}  // namespace pixvet
