#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/summary/numeric_builtins.hpp"

namespace pixvet {

/// Follows what small private arrays of integers or pointers hold, cell by cell, as if those were variables.
/// It is given a kernel's instructions in order.
class PrivateArrays {
public:
    PrivateArrays(Builder& build, const llvm::DataLayout& layout) : build_(build), layout_(layout) {}

    /// It is followed if `writers` are all plain stores of its cells, or its initialiser.
    void declare(const llvm::AllocaInst& variable, const std::vector<const llvm::User*>& writers);

    /// The instruction writes at that offset if `condition` holds in the present iteration.
    void store(const llvm::StoreInst& store, TermId offset, const Lanes& value, TermId condition);
    void initialise(const llvm::MemIntrinsic& block, TermId condition);
    /// It is `otherwise` where nothing is known.
    Lanes load(const llvm::LoadInst& load, TermId offset, const Lanes& otherwise);

    /// All that is stored in the array of pointers that `value` is loaded from, if it is.
    std::vector<const llvm::Value*> pointers_behind(const llvm::Value* value) const;

    /// Makes variables of the cells that the loop writes, and returns them with their first values.
    std::vector<LoopVariable> enter(const llvm::Loop& loop, LoopId id);
    /// Gives them their next values. `entered` holds in the parent's iteration.
    void leave(const llvm::Loop& loop, LoopId id, TermId entered, std::vector<LoopVariable>& variables);

private:
    struct Array {
        llvm::Type* cell = nullptr;
        std::int64_t cell_bytes = 0;
        int cells = 0;
        int lanes = 1;  ///< of a cell
        std::vector<const llvm::Instruction*> writers;
        Lanes state;  ///< for each cell its lanes, and then whether it is set
    };

    Array* array_at(const llvm::Value* pointer);
    void set(Array& array, int cell, const Lanes& value, TermId condition);
    std::vector<TermId*> changed_in(const llvm::Loop& loop);

    Builder& build_;
    const llvm::DataLayout& layout_;
    std::vector<std::pair<const llvm::Value*, Array>> arrays_;
};

}  // namespace pixvet
