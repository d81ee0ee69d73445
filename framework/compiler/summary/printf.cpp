#include "compiler/summary/printf.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/Support/Regex.h>

namespace pixvet {
namespace {

/// `lanes` and `length` are the specifiers of section 6.12.13.2 of OpenCL C 1.2.
bool suits_conversion(const llvm::Value* argument, llvm::StringRef lanes, llvm::StringRef length,
                      char conversion) {
    const llvm::Type* type = argument->getType();
    if (conversion == 's') return lanes.empty() && string_at(argument);
    if (conversion == 'p') return type->isPointerTy();
    const bool is_real = llvm::StringRef("aAeEfFgG").contains(conversion);
    if (is_real ? !type->isFPOrFPVectorTy() : !type->isIntOrIntVectorTy()) return false;
    const unsigned bits = type->getScalarSizeInBits();
    const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
    if (vector == nullptr) return lanes.empty() && (is_real || (bits == 64) == (length == "l"));
    return lanes == "v" + std::to_string(vector->getNumElements()) && length == (bits == 8    ? "hh"
                                                                                 : bits == 16 ? "h"
                                                                                 : bits == 32 ? "hl"
                                                                                              : "l");
}

}  // namespace

std::optional<std::string> string_at(const llvm::Value* pointer) {
    const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(pointer->stripPointerCasts());
    if (global == nullptr || !global->isConstant() || !global->hasInitializer()) return std::nullopt;
    if (global->getInitializer()->isNullValue()) return "";
    const auto* bytes = llvm::dyn_cast<llvm::ConstantDataArray>(global->getInitializer());
    if (bytes == nullptr || !bytes->isString()) return std::nullopt;
    return bytes->getAsString().split('\0').first.str();
}

bool prints_only_literals(const llvm::CallBase& call) {
    const std::optional<std::string> format = string_at(call.getArgOperand(0));
    if (!format) return false;
    const llvm::Regex conversion("%[-+ #0-9.*]*(v[0-9]+)?([hlLzjt]*)(.)");
    llvm::SmallVector<llvm::StringRef> parts;
    unsigned next = 1;
    bool is_in_step = true;
    for (llvm::StringRef rest = *format; conversion.match(rest, &parts);
         rest = rest.substr(parts[0].end() - rest.begin())) {
        const char letter = parts[3][0];
        if (letter == '%') continue;
        is_in_step = is_in_step && !parts[0].contains('*') && next < call.arg_size() &&
                     suits_conversion(call.getArgOperand(next), parts[1], parts[2], letter);
        ++next;
        if (letter == 'n' || (letter == 's' && !is_in_step)) return false;
    }
    return true;
}

}  // namespace pixvet
