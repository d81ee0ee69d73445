#pragma once

#include "compiler/frontend/frontend.hpp"

namespace pixvet {

/// As compile(), for a source and those that are linked to it.
std::unique_ptr<llvm::Module> compile_and_link(const Source& source, llvm::LLVMContext& context,
                                               SourceFacts& facts);

}  // namespace pixvet
