#include "compiler/passes/loop_masks.hpp"

#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/passes/analyses.hpp"

namespace pixvet::lower {
namespace {

using llvm::BasicBlock;
using llvm::PHINode;

/// A new block, through which a loop's back edge and all its exits now go.
struct Latch {
    BasicBlock* block = nullptr;
    PHINode* target = nullptr;                          ///< its place among the targets
    std::vector<std::pair<PHINode*, PHINode*>> values;  ///< each phi of a target, and what it gets from here
};

Latch join_edges(const llvm::Loop& loop, llvm::ArrayRef<BasicBlock*> targets) {
    Function& function = *loop.getHeader()->getParent();
    Builder build(BasicBlock::Create(function.getContext(), "", &function));
    Latch latch{build.GetInsertBlock(), build.CreatePHI(build.getInt32Ty(), 2)};
    for (BasicBlock* target : targets)
        for (PHINode& phi : target->phis())
            latch.values.emplace_back(&phi, build.CreatePHI(phi.getType(), 2));
    for (BasicBlock* from : loop.blocks()) {
        Instruction* branch = from->getTerminator();
        for (unsigned i = 0; i < branch->getNumSuccessors(); ++i) {
            const auto* to = llvm::find(targets, branch->getSuccessor(i));
            if (to == targets.end()) continue;
            BasicBlock* edge = BasicBlock::Create(function.getContext(), "", &function);
            Builder(edge).CreateBr(latch.block);
            branch->setSuccessor(i, edge);
            latch.target->addIncoming(build.getInt32(to - targets.begin()), edge);
            for (const auto& [phi, value] : latch.values)
                value->addIncoming(phi->getParent() == *to ? phi->removeIncomingValue(from, false)
                                                           : llvm::PoisonValue::get(phi->getType()),
                                   edge);
        }
    }
    return latch;
}

}  // namespace

std::optional<ValueSet> LoopMasks::add(BasicBlock& header) {
    Function& function = *header.getParent();
    Analyses known(function);
    llvm::Loop& loop = *known.loops.getLoopFor(&header);
    llvm::simplifyLoop(loop.getOutermostLoop(), &known.dominators, &known.loops, nullptr, nullptr, nullptr,
                       false);
    llvm::formLCSSARecursively(*loop.getOutermostLoop(), known.dominators, &known.loops, nullptr);
    llvm::SmallVector<BasicBlock*> targets{&header};
    loop.getUniqueExitBlocks(targets);
    const auto writes = [](const BasicBlock* block) {
        return llvm::any_of(*block, [](const Instruction& step) { return step.mayWriteToMemory(); });
    };
    if (loop.getHeader() != &header || !loop.isLoopSimplifyForm() || targets.size() == 1 ||
        llvm::any_of(loop.blocks(), writes))
        return std::nullopt;

    BasicBlock* before = loop.getLoopPreheader();
    Builder top(&header.front());
    const auto carried = [&](Value* first) {
        PHINode* phi = top.CreatePHI(first->getType(), 2);
        phi->addIncoming(first, before);
        return phi;
    };
    const llvm::Loop* outer = loop.getParentLoop();
    while (outer != nullptr && !is_masked(outer->getHeader())) outer = outer->getParentLoop();
    std::vector<std::pair<PHINode*, BasicBlock*>> inner_masks;
    for (const llvm::Loop* inner : loop.getLoopsInPreorder())
        if (is_masked(inner->getHeader()))
            inner_masks.emplace_back(active_[inner->getHeader()], inner->getLoopPreheader());

    const Latch latch = join_edges(loop, targets);
    PHINode* active = active_[&header] =
        carried(outer != nullptr ? static_cast<Value*>(active_[outer->getHeader()]) : top.getTrue());
    for (const auto& [mask, from] : inner_masks)
        mask->setIncomingValueForBlock(
            from, Builder(from->getTerminator()).CreateAnd(active, mask->getIncomingValueForBlock(from)));

    Builder build(latch.block);
    ValueSet results;
    const auto last_active = [&](Value* value) {
        PHINode* kept = carried(llvm::Constant::getNullValue(value->getType()));
        Value* result = build.CreateSelect(active, value, kept);
        kept->addIncoming(result, latch.block);
        results.insert(result);
        return result;
    };
    for (const auto& [phi, value] : latch.values) {
        if (phi->getParent() == &header)
            phi->addIncoming(value, latch.block);
        else
            replace(*phi, last_active(value));
    }
    Value* target = last_active(latch.target);
    Value* goes_on = build.CreateAnd(active, build.CreateIsNull(latch.target));
    active->addIncoming(goes_on, latch.block);
    const auto branch = [&](Value* test, BasicBlock* if_true) {
        BasicBlock* otherwise = BasicBlock::Create(function.getContext(), "", &function);
        build.CreateCondBr(test, if_true, otherwise);
        build.SetInsertPoint(otherwise);
    };
    branch(call(build, build.getInt1Ty(), marker::any, {goes_on}), &header);
    for (unsigned i = 1; i + 1 < targets.size(); ++i)
        branch(build.CreateICmpEQ(target, build.getInt32(i)), targets[i]);
    build.CreateBr(targets.back());
    return results;
}

void LoopMasks::enter_only_if(const llvm::Loop& loop, Value* whether) const {
    PHINode& active = *active_.at(loop.getHeader());
    const unsigned entry = loop.contains(active.getIncomingBlock(0)) ? 1 : 0;
    Builder build(active.getIncomingBlock(entry)->getTerminator());
    active.setIncomingValue(entry, build.CreateAnd(whether, active.getIncomingValue(entry)));
}

}  // namespace pixvet::lower
