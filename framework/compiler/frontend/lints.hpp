#pragma once

#include <vector>

#include "compiler/frontend/facts.hpp"

namespace clang {
class FunctionDecl;
}

namespace pixvet {

/// comma-operator and double-precision, in the kernel and in the functions and variables that it uses, and
/// unused-argument.
std::vector<Diagnostic> lint(const clang::FunctionDecl& kernel, const SourceFacts& facts);

}  // namespace pixvet
