#pragma once

#include <vector>

#include "compiler/frontend/facts.hpp"

namespace clang {
class FunctionDecl;
}

namespace pixvet {

/// pointer-to-pointer and argument-type (C 6.11), whether or not Clang has objected. Some may be warnings.
std::vector<Diagnostic> check_parameters(const clang::FunctionDecl& kernel, const SourceFacts& facts);

/// Fills in the facts' structs and struct arguments.
void lay_out_structs(const std::vector<const clang::FunctionDecl*>& kernels, SourceFacts& facts);

}  // namespace pixvet
