// The things that pointers point into. An array or a variable is declared as an array of unsigned words.

#include <fmt/format.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/backend/writer.hpp"
#include "compiler/summary/prepare.hpp"

namespace pixvet {
namespace {

/// An array of numbers keeps the width of its elements, which helps a compiler to keep it in registers.
std::uint64_t element_bytes(llvm::Type* type, std::uint64_t alignment, const llvm::DataLayout& layout) {
    while (type->isArrayTy()) type = type->getArrayElementType();
    const std::uint64_t widest = type->isStructTy() ? 4 : 8;
    return word_bytes(layout.getTypeAllocSize(type->getScalarType()), std::min(alignment, widest));
}

std::string initialiser(const llvm::Constant& contents, std::uint64_t count, std::uint64_t word,
                        const llvm::DataLayout& layout) {
    constexpr int per_line = 8;
    llvm::Type* type = llvm::Type::getIntNTy(contents.getContext(), 8 * word);
    std::string text = " = {";
    for (std::uint64_t i = 0; i < count; ++i) {
        // It only reads.
        const llvm::Constant* bits = llvm::ConstantFoldLoadFromConst(const_cast<llvm::Constant*>(&contents),
                                                                     type, llvm::APInt(64, i * word), layout);
        if (bits == nullptr || !llvm::isa<llvm::ConstantInt, llvm::UndefValue>(bits))
            unwritable("an initialiser that holds an address");
        const auto* known = llvm::dyn_cast<llvm::ConstantInt>(bits);  // else padding
        text += fmt::format("{}{:#x}u,", i % per_line == 0 ? "\n        " : " ",
                            known != nullptr ? known->getZExtValue() : 0);
    }
    return text + '}';
}

/// Whether nothing but `copy` may write through `pointer`.
bool is_only_read(const llvm::Value& pointer, const llvm::User* copy) {
    return llvm::all_of(pointer.users(), [&](const llvm::User* user) {
        if (llvm::isa<llvm::GetElementPtrInst>(user)) return is_only_read(*user, copy);
        if (const auto* other = llvm::dyn_cast<llvm::MemCpyInst>(user))
            return other == copy || other->getRawDest() != &pointer;
        if (const auto* call = llvm::dyn_cast<llvm::CallBase>(user))
            return call->getCalledOperand()->getName() == llvm::StringRef(pin_marker);
        return llvm::isa<llvm::LoadInst>(user);
    });
}

}  // namespace

const llvm::MemIntrinsic* Writer::sole_initialiser(Value variable) const {
    const auto* array = llvm::dyn_cast<llvm::AllocaInst>(variable);
    if (array == nullptr) return nullptr;
    for (const llvm::User* user : array->users()) {
        const auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(user);
        if (copy == nullptr) continue;
        const auto* source = llvm::dyn_cast<llvm::GlobalVariable>(copy->getRawSource());
        const auto* length = llvm::dyn_cast<llvm::ConstantInt>(copy->getLength());
        // Clang gives this name to the initialiser in a declaration, which comes before every use.
        if (source != nullptr && source->getName().starts_with("__const.") && length != nullptr &&
            length->equalsInt(layout_.getTypeAllocSize(array->getAllocatedType())) &&
            is_only_read(*array, copy))
            return copy;
    }
    return nullptr;
}

Writer::Address Writer::object(Value base) {
    const unsigned space = base->getType()->getPointerAddressSpace();
    const auto start_of = [&](const std::string& array) {
        return Address{fmt::format("({} uchar*){}", space_name(space), array), "0", space};
    };
    if (const auto* argument = llvm::dyn_cast<llvm::Argument>(base))
        return start_of((argument->hasByValAttr() ? "&" : "") + parameter_name(argument->getArgNo()));

    const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(base);
    const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(base);
    if (variable != nullptr && variable->isArrayAllocation())
        unwritable("an array whose length is not constant");
    if (global != nullptr && (global->isDeclaration() || (space != constant_space && space != local_space)))
        unwritable(fmt::format("the program's variable '{}', which is not a constant with a value,",
                               global->getName().str()));
    llvm::Type* type = variable != nullptr ? variable->getAllocatedType() : global->getValueType();
    const std::uint64_t alignment =
        (variable != nullptr ? variable->getAlign()
                             : global->getAlign().value_or(layout_.getABITypeAlign(type)))
            .value();
    const std::uint64_t word = element_bytes(type, alignment, layout_);
    const std::uint64_t count = layout_.getTypeAllocSize(type) / word;

    std::string text = fmt::format("{} {} {}[{}] __attribute__((aligned({})))", space_name(space),
                                   word_type(word), name(base), std::max<std::uint64_t>(count, 1), alignment);
    if (const llvm::MemIntrinsic* copy = sole_initialiser(base))
        global = llvm::cast<llvm::GlobalVariable>(copy->getArgOperand(1));
    if (global != nullptr && space != local_space) {
        text += initialiser(*global->getInitializer(), count, word, layout_);
    } else if (variable != nullptr && undefined_ == Undefined::settled) {
        text += " = {0}";
    }
    if (space == constant_space) {
        listing_.define(text + ';');
    } else {
        listing_.declare(text + ';');
    }
    return start_of(name(base));
}

}  // namespace pixvet
