#pragma once

#include <memory>

#include "compiler/frontend/facts.hpp"

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace pixvet {

/// The source as unoptimised IR with line tables and a test before each array subscript; null if it has
/// errors.
std::unique_ptr<llvm::Module> compile(const Source& source, llvm::LLVMContext& context, SourceFacts& facts);

}  // namespace pixvet
