#pragma once

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>

namespace pixvet::lower {

/// Of a function as it is when this is made.
struct Analyses {
    explicit Analyses(llvm::Function& function)
        : library(known_calls),
          assumptions(function),
          dominators(function),
          loops(dominators),
          evolution(function, library, assumptions, dominators, loops) {}

    llvm::TargetLibraryInfoImpl known_calls;
    llvm::TargetLibraryInfo library;
    llvm::AssumptionCache assumptions;
    llvm::DominatorTree dominators;
    llvm::LoopInfo loops;
    llvm::ScalarEvolution evolution;
};

}  // namespace pixvet::lower
