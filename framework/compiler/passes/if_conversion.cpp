#include "compiler/passes/if_conversion.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/PostDominators.h>

#include "compiler/passes/loop_masks.hpp"

namespace pixvet::lower {
namespace {

using llvm::BasicBlock;

/// Blocks that are entered only from `head`, and left only for `join`.
struct Region {
    BasicBlock* head = nullptr;
    BasicBlock* join = nullptr;
    std::vector<BasicBlock*>
        inside;  ///< in reverse post-order; with the head only if a loop leads back to it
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

Region region_from(BasicBlock* head, const llvm::DominatorTree& dominators) {
    Function& function = *head->getParent();
    const llvm::PostDominatorTree post_dominators(function);
    for (;; head = dominators.getNode(head)->getIDom()->getBlock()) {
        Region region{head, post_dominators.getNode(head)->getIDom()->getBlock()};
        const std::set<BasicBlock*> inside = blocks_between(head, region.join);
        if (!inside.contains(head) &&
            !llvm::all_of(inside, [&](BasicBlock* block) { return dominators.dominates(head, block); }))
            continue;
        for (BasicBlock* block : llvm::ReversePostOrderTraversal<Function*>(&function))
            if (inside.contains(block)) region.inside.push_back(block);
        return region;
    }
}

/// Puts a region's blocks in a row. Its loops are masked, and stay loops.
class Flattener {
public:
    Flattener(const Region& region, const llvm::LoopInfo& loops, const LoopMasks& masks)
        : region_(region), loops_(loops), masks_(masks), build_(region.head->getContext()) {}

    void flatten() {
        BasicBlock* fork = region_.head->splitBasicBlock(region_.head->getTerminator());
        build_.SetInsertPoint(region_.head->getTerminator());
        note_edges(fork, build_.getTrue());
        std::vector emptied{fork};
        const llvm::Loop* around = loops_.getLoopFor(region_.head);
        for (BasicBlock* block : region_.inside) {
            const llvm::Loop* loop = loops_.getLoopFor(block);
            if (loop == around) {
                append(*block);
                emptied.push_back(block);
            } else if (loop->getHeader() == block && loop->getParentLoop() == around) {
                append(*loop, fork);
            }
        }
        for (llvm::PHINode& phi : region_.join->phis()) {
            Value* value = chosen(phi);
            for (const auto& [from, taken] : edges_[region_.join]) phi.removeIncomingValue(from, false);
            phi.addIncoming(value, build_.GetInsertBlock());
        }
        build_.GetInsertBlock()->getTerminator()->setSuccessor(0, region_.join);
        for (BasicBlock* block : emptied) block->dropAllReferences();
        for (BasicBlock* block : emptied) block->eraseFromParent();
    }

private:
    Value* is_reached(const BasicBlock* block) {
        std::vector<Value*> ways;
        for (const auto& [from, taken] : edges_[block]) ways.push_back(taken);
        return build_.CreateOr(ways);
    }

    void append(BasicBlock& block) {
        for (llvm::PHINode& phi : llvm::make_early_inc_range(block.phis())) replace(phi, chosen(phi));
        Value* whether = is_reached(&block);
        build_.GetInsertBlock()->splice(build_.GetInsertPoint(), &block, block.begin(),
                                        std::prev(block.end()));
        note_edges(&block, whether);
    }

    void append(const llvm::Loop& loop, BasicBlock* placeholder) {
        BasicBlock* header = loop.getHeader();
        Value* whether = is_reached(header);
        header->replacePhiUsesWith(edges_[header].at(0).first, build_.GetInsertBlock());
        build_.GetInsertBlock()->getTerminator()->setSuccessor(0, header);
        masks_.enter_only_if(loop, whether);

        BasicBlock* latch = loop.getExitingBlock();
        edges_[latch->getTerminator()->getSuccessor(1)].emplace_back(latch, whether);
        BasicBlock* after = BasicBlock::Create(header->getContext(), "", header->getParent());
        latch->getTerminator()->setSuccessor(1, after);
        build_.SetInsertPoint(Builder(after).CreateBr(placeholder));
    }

    void note_edges(BasicBlock* from, Value* whether) {
        const auto* branch = llvm::cast<llvm::BranchInst>(from->getTerminator());
        if (!branch->isConditional()) {
            edges_[branch->getSuccessor(0)].emplace_back(from, whether);
            return;
        }
        Value* test = branch->getCondition();
        edges_[branch->getSuccessor(0)].emplace_back(from, build_.CreateAnd(test, whether));
        edges_[branch->getSuccessor(1)].emplace_back(from, build_.CreateAnd(build_.CreateNot(test), whether));
    }

    /// Poison stands for a value that is not wanted, so a masked loop's counter stays the same for a row.
    Value* chosen(const llvm::PHINode& phi) {
        Value* value = llvm::PoisonValue::get(phi.getType());
        for (const auto& [from, taken] : edges_[phi.getParent()]) {
            Value* own = phi.getIncomingValueForBlock(from);
            if (llvm::isa<llvm::PoisonValue>(own) || own == value) continue;
            value = llvm::isa<llvm::PoisonValue>(value) ? own : build_.CreateSelect(taken, own, value);
        }
        return value;
    }

    const Region& region_;
    const llvm::LoopInfo& loops_;
    const LoopMasks& masks_;
    Builder build_;
    std::map<const BasicBlock*, std::vector<std::pair<BasicBlock*, Value*>>>
        edges_;  // by target: whence, and whether
};

/// One that is to be masked before the region can be flattened, or else null.
const llvm::Loop* loop_in_the_way(const Region& region, const llvm::LoopInfo& loops, const LoopMasks& masks) {
    const llvm::Loop* around = loops.getLoopFor(region.head);
    if (around != nullptr && (!around->contains(region.join) || region.join == around->getHeader() ||
                              llvm::is_contained(region.inside, around->getHeader())))
        return around;
    for (BasicBlock* block : region.inside)
        if (loops.isLoopHeader(block) && !masks.is_masked(block)) return loops.getLoopFor(block);
    return nullptr;
}

bool mask_loop(BasicBlock& header, LoopMasks& masks, Interior::RowFacts& facts) {
    std::map<const Value*, llvm::WeakVH> tests;  // giving the loop its normal form may delete some
    for (const Value* test : facts.same_outcome) tests[test] = const_cast<Value*>(test);
    const std::optional<ValueSet> results = masks.add(header);
    std::erase_if(facts.same_outcome, [&](const Value* test) { return tests[test] == nullptr; });
    for (const Value* value : dependants_of(results.value_or(ValueSet{}))) {
        facts.same_outcome.erase(value);
        facts.side_by_side.erase(value);
    }
    return results.has_value();
}

}  // namespace

bool if_convert(Function& function, Interior::RowFacts& facts) {
    for (LoopMasks masks;;) {
        const ValueSet varying = varying_values(function, facts.same_outcome);
        const auto head = llvm::find_if(
            function, [&](const BasicBlock& block) { return varying.contains(block.getTerminator()); });
        if (head == function.end()) return true;
        const Analyses known(function);
        llvm::ReversePostOrderTraversal<Function*> order(&function);
        const Region region = region_from(&*head, known.dominators);
        if (region.join == nullptr || llvm::containsIrreducibleCFG<const BasicBlock*>(order, known.loops))
            return false;
        if (const llvm::Loop* loop = loop_in_the_way(region, known.loops, masks)) {
            if (masks.is_masked(loop->getHeader()) || !mask_loop(*loop->getHeader(), masks, facts))
                return false;
            continue;
        }
        for (const BasicBlock* block : region.inside)
            if (llvm::any_of(*block, [](const Instruction& step) { return step.mayWriteToMemory(); }))
                return false;
        Flattener(region, known.loops, masks).flatten();
    }
}

}  // namespace pixvet::lower
