#include "compiler/summary/define.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/summary/prepare.hpp"

namespace pixvet {
namespace {

void replace_with(llvm::Instruction& instruction, llvm::Value* value) {
    instruction.replaceAllUsesWith(value);
    instruction.eraseFromParent();
}

void define_division(llvm::Instruction& division) {
    using namespace llvm::PatternMatch;
    llvm::Value* divisor = division.getOperand(1);
    if (match(divisor, m_StrictlyPositive())) return;
    llvm::IRBuilder<> build(&division);
    llvm::Type* type = division.getType();
    llvm::Value* is_undefined = build.CreateIsNull(divisor);
    if (division.getOpcode() == llvm::Instruction::SDiv || division.getOpcode() == llvm::Instruction::SRem) {
        llvm::Value* is_least = build.CreateICmpEQ(
            division.getOperand(0),
            llvm::ConstantInt::get(type, llvm::APInt::getSignedMinValue(type->getScalarSizeInBits())));
        llvm::Value* negates = build.CreateICmpEQ(divisor, llvm::Constant::getAllOnesValue(type));
        is_undefined = build.CreateOr(is_undefined, build.CreateAnd(is_least, negates));
    }
    division.setOperand(1, build.CreateSelect(is_undefined, llvm::ConstantInt::get(type, 1), divisor));
}

/// Converted directly, a float that is too large may leave more bits set than a short type has.
void define_conversion(llvm::Instruction& conversion) {
    llvm::Type* type = conversion.getType();
    if (type->getScalarSizeInBits() >= 32) return;
    llvm::IRBuilder<> build(&conversion);
    llvm::Value* whole = build.CreateFPToSI(conversion.getOperand(0), type->getWithNewBitWidth(32));
    replace_with(conversion, build.CreateTrunc(whole, type));
}

void define_call(llvm::CallInst& call) {
    const llvm::StringRef symbol = call.getCalledOperand()->getName();
    llvm::IRBuilder<> build(&call);
    if (symbol == llvm::StringRef(arguments_marker)) {
        call.eraseFromParent();
    } else if (symbol == llvm::StringRef(pin_marker)) {
        auto* variable = llvm::cast<llvm::AllocaInst>(call.getArgOperand(0));
        const auto bytes = variable->getAllocationSize(call.getModule()->getDataLayout());
        if (bytes && initialiser_of(*variable) == nullptr)
            build.CreateMemSet(variable, build.getInt8(0), bytes->getFixedValue(), variable->getAlign());
    } else if (symbol.starts_with("_Z5mul24") || symbol.starts_with("_Z5mad24")) {
        llvm::Value* product = build.CreateMul(call.getArgOperand(0), call.getArgOperand(1));
        replace_with(call, call.arg_size() == 3 ? build.CreateAdd(product, call.getArgOperand(2)) : product);
    }
}

}  // namespace

void define_behaviour(llvm::Function& kernel) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(kernel))) {
        if (instruction.isIntDivRem()) {
            define_division(instruction);
        } else if (llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(instruction)) {
            define_conversion(instruction);
        } else if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
            if (!is_undefined_source(load->getPointerOperand())) continue;
            if (!load->use_empty()) load->replaceAllUsesWith(llvm::Constant::getNullValue(load->getType()));
            load->eraseFromParent();
        } else if (auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(&instruction)) {
            if (!is_undefined_source(copy->getRawSource())) continue;
            llvm::IRBuilder<> build(copy);
            build.CreateMemSet(copy->getRawDest(), build.getInt8(0), copy->getLength(), copy->getDestAlign());
            copy->eraseFromParent();
        } else if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
            define_call(*call);
        }
    }
}

}  // namespace pixvet
