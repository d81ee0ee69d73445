#include "compiler/passes/if_conversion.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>

#include <map>
#include <optional>

namespace pixvet::lower {
namespace {

using llvm::BasicBlock;

/// Blocks without a cycle that are entered only from `head`, and left only for `join`.
struct Region {
    BasicBlock* head = nullptr;
    BasicBlock* join = nullptr;
    std::vector<BasicBlock*> inside;  ///< each after those that lead to it
};

std::set<BasicBlock*> blocks_between(BasicBlock* head, const BasicBlock* join) {
    std::set<BasicBlock*> found;
    for (std::vector pending{head}; !pending.empty();) {
        BasicBlock* block = pending.back();
        pending.pop_back();
        for (BasicBlock* next : llvm::successors(block))
            if (next != join && found.insert(next).second) pending.push_back(next);
    }
    return found;
}

std::optional<Region> region_from(BasicBlock* head) {
    Function& function = *head->getParent();
    const llvm::DominatorTree dominators(function);
    const llvm::PostDominatorTree post_dominators(function);
    for (;; head = dominators.getNode(head)->getIDom()->getBlock()) {
        Region region{head, post_dominators.getNode(head)->getIDom()->getBlock()};
        const std::set<BasicBlock*> inside = blocks_between(head, region.join);
        if (region.join == nullptr || inside.contains(head)) return std::nullopt;
        if (!llvm::all_of(inside, [&](BasicBlock* block) { return dominators.dominates(head, block); }))
            continue;

        std::set<BasicBlock*> before{head};
        for (BasicBlock* block : llvm::ReversePostOrderTraversal<Function*>(&function)) {
            if (!inside.contains(block)) continue;
            if (!llvm::all_of(llvm::predecessors(block),
                              [&](BasicBlock* from) { return before.contains(from); }) ||
                llvm::any_of(*block, [](const Instruction& step) { return step.mayWriteToMemory(); }))
                return std::nullopt;
            before.insert(block);
            region.inside.push_back(block);
        }
        return region;
    }
}

class Flattener {
public:
    explicit Flattener(const Region& region) : region_(region), build_(region.head->getTerminator()) {}

    void flatten() {
        note_edges(region_.head, build_.getTrue());
        for (BasicBlock* block : region_.inside) {
            for (llvm::PHINode& phi : llvm::make_early_inc_range(block->phis())) replace(phi, chosen(phi));
            std::vector<Value*> ways;
            for (const auto& [from, taken] : edges_[block]) ways.push_back(taken);
            Value* is_reached = build_.CreateOr(ways);
            region_.head->splice(build_.GetInsertPoint(), block, block->begin(), std::prev(block->end()));
            note_edges(block, is_reached);
        }
        for (llvm::PHINode& phi : region_.join->phis()) {
            Value* value = chosen(phi);
            for (const auto& [from, taken] : edges_[region_.join]) phi.removeIncomingValue(from, false);
            phi.addIncoming(value, region_.head);
        }
        build_.CreateBr(region_.join);
        region_.head->getTerminator()->eraseFromParent();
        for (BasicBlock* block : region_.inside) block->dropAllReferences();
        for (BasicBlock* block : region_.inside) block->eraseFromParent();
    }

private:
    void note_edges(BasicBlock* from, Value* is_reached) {
        const auto* branch = llvm::cast<llvm::BranchInst>(from->getTerminator());
        if (!branch->isConditional()) {
            edges_[branch->getSuccessor(0)].emplace_back(from, is_reached);
            return;
        }
        Value* test = branch->getCondition();
        edges_[branch->getSuccessor(0)].emplace_back(from, build_.CreateAnd(test, is_reached));
        edges_[branch->getSuccessor(1)].emplace_back(from,
                                                     build_.CreateAnd(build_.CreateNot(test), is_reached));
    }

    Value* chosen(const llvm::PHINode& phi) {
        Value* value = nullptr;
        for (const auto& [from, taken] : edges_[phi.getParent()]) {
            Value* own = phi.getIncomingValueForBlock(from);
            value = value == nullptr || value == own ? own : build_.CreateSelect(taken, own, value);
        }
        return value;
    }

    const Region& region_;
    Builder build_;
    std::map<const BasicBlock*, std::vector<std::pair<BasicBlock*, Value*>>>
        edges_;  // by target: whence, and whether
};

}  // namespace

ValueSet varying_values(Function& function, const ValueSet& same, const ValueSet& also) {
    ValueSet varying = also;
    varying.insert(x_of(function));
    for (std::vector pending(varying.begin(), varying.end()); !pending.empty();) {
        const Value* value = pending.back();
        pending.pop_back();
        for (const Value* user : value->users())
            if (!same.contains(user) && varying.insert(user).second) pending.push_back(user);
    }
    return varying;
}

bool if_convert(Function& function, const ValueSet& same) {
    for (;;) {
        const ValueSet varying = varying_values(function, same);
        const auto head = llvm::find_if(
            function, [&](const BasicBlock& block) { return varying.contains(block.getTerminator()); });
        if (head == function.end()) return true;
        const std::optional<Region> region = region_from(&*head);
        if (!region) return false;
        Flattener(*region).flatten();
    }
}

}  // namespace pixvet::lower
