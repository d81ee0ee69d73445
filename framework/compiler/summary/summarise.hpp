#pragma once

#include "compiler/frontend/facts.hpp"
#include "compiler/summary/origins.hpp"

namespace llvm {
class Function;
}

namespace pixvet {

/// Fills in `summary`, which has its signature, from a kernel that flatten_kernel() made.
Origins summarise(llvm::Function& kernel, const SourceFacts& facts, Summary& summary);

}  // namespace pixvet
