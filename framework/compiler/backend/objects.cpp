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

const llvm::MemIntrinsic* Writer::sole_initialiser(Value variable) {
    const auto* array = llvm::dyn_cast<llvm::AllocaInst>(variable);
    const llvm::MemCpyInst* copy = array != nullptr ? initialiser_of(*array) : nullptr;
    return copy != nullptr && is_only_read(*array, copy) ? copy : nullptr;
}

std::string Writer::local_bytes_parameter(unsigned index) const {
    return listing_.name(fmt::format("local_bytes{}", index));
}

void Writer::write_zeroing() {
    const std::string i = listing_.name("i");
    bool has_any = false;
    const auto zero_words = [&](const std::string& start, std::uint64_t word, const std::string& first,
                                const std::string& end) {
        listing_.declare(fmt::format(
            "for (uint {0} = {1} + get_local_id(0) + get_local_size(0) * (get_local_id(1) + "
            "get_local_size(1) "
            "* get_local_id(2));\n         {0} < {2}; {0} += get_local_size(0) * get_local_size(1) * "
            "get_local_size(2))\n        ((local {3}*){4})[{0}] = 0;",
            i, first, end, accessed_type(word_type(word), false), start));
        has_any = true;
    };
    for (const auto& [array, word, count] : local_arrays_)
        zero_words(array, word, "0", std::to_string(count));
    for (const llvm::Argument& argument : kernel_.args()) {
        if (!is_local_buffer(signature_.parameters[argument.getArgNo()])) continue;
        const std::string start = parameter_name(argument.getArgNo());
        const std::string bytes = local_bytes_parameter(argument.getArgNo());
        const std::uint64_t word = word_bytes(4, argument.getParamAlign().valueOrOne().value());
        zero_words(start, word, "0", fmt::format("{} / {}", bytes, word));
        if (word > 1) zero_words(start, 1, fmt::format("{0} / {1} * {1}", bytes, word), bytes);
    }
    if (has_any) listing_.declare("barrier(CLK_LOCAL_MEM_FENCE);");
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
    if (space == local_space) {
        local_arrays_.push_back({name(base), word, count});
    } else if (global != nullptr) {
        text += initialiser(*global->getInitializer(), count, word, layout_);
    }
    if (space == constant_space) {
        listing_.define(text + ';');
    } else {
        listing_.declare(text + ';');
    }
    return start_of(name(base));
}

}  // namespace pixvet
