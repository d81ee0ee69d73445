#pragma once

#include <llvm/Analysis/LoopInfo.h>

#include <map>

#include "compiler/passes/uniformity.hpp"

namespace pixvet::lower {

/// A *masked* loop goes on until it has ended for all the work-items of a row. Those for which it has ended,
/// or which never got to it, keep their results and compute what nothing uses. It is left only from its
/// latch.
class LoopMasks {
public:
    bool is_masked(const llvm::BasicBlock* header) const { return active_.contains(header); }

    /// Masks the loop, and returns its results. They may differ within a row even if all that it computes
    /// does not. Returns nothing if the loop has no exit, or writes to memory.
    std::optional<ValueSet> add(llvm::BasicBlock& header);

    /// Keeps those work-items out of a masked loop for which `whether` is false.
    void enter_only_if(const llvm::Loop& loop, Value* whether) const;

private:
    std::map<const llvm::BasicBlock*, llvm::PHINode*> active_;  // by header
};

}  // namespace pixvet::lower
