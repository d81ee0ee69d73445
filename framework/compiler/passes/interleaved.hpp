#pragma once

#include "compiler/passes/geometric.hpp"
#include "compiler/passes/memory.hpp"

namespace pixvet::lower {

/// Moves runs of pixels between memory, where their words are interleaved, and vectors that have one word of
/// each pixel. No access leaves its run.
class InterleavedAccesses {
public:
    InterleavedAccesses(Builder& build, unsigned lanes) : build_(build), lanes_(static_cast<int>(lanes)) {}

    Value* load(const llvm::LoadInst& scalar, const RowAccess& row);
    /// The stores of a pixel's words come in a row.
    void store(const llvm::StoreInst& scalar, const RowAccess& row, Value* words);

private:
    Value* load_words(const llvm::LoadInst& scalar, const RowAccess& row, int first, int count, int word);
    Lanes interleaved(const Lanes& words);
    Value* load_triples(Value* pointer);
    void store_triples(Value* pointer, Value* words);

    /// `pick` gives each lane's place in the vectors, laid end to end.
    Value* shuffle(const Lanes& vectors, int lanes, llvm::function_ref<int(int)> pick);

    Builder& build_;
    int lanes_;
    std::map<std::tuple<Value*, int, int, int>, Value*> loaded_;  // a pixel's words share them
    Lanes words_;
};

}  // namespace pixvet::lower
