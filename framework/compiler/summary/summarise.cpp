// Control flow: the condition under which each block runs, the value of each phi, and the loops.

#include "compiler/summary/summarise.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Dominators.h>

#include <utility>

#include "compiler/summary/translation.hpp"

namespace pixvet {
namespace {

using Block = const llvm::BasicBlock*;

class Walk {
public:
    Walk(llvm::Function& kernel, Translation& translation)
        : translation_(translation), build_(translation.build()), dominators_(kernel), loops_(dominators_) {
        for (const Block block : llvm::ReversePostOrderTraversal<const llvm::Function*>(&kernel)) {
            paths_[block].position = static_cast<int>(order_.size());
            order_.push_back(block);
        }
        ids_[nullptr] = no_loop;
        entered_.push_back(build_.boolean(true));
        for (int axis = 0; axis < 3; ++axis) {
            const TermId exists =
                build_.make(Op::slt, build_.work_item(axis), build_.input({Input::global_size, axis}));
            entered_[no_loop] = build_.both(entered_[no_loop], exists);
        }
    }

    void run() {
        llvm::ReversePostOrderTraversal<const llvm::Function*> order(order_[0]->getParent());
        translation_.move_to(no_loop, entered_[no_loop]);
        if (llvm::containsIrreducibleCFG<Block>(order, loops_))
            return translation_.unmodelled(*order_[0]->getTerminator(), "a goto into the middle of a loop");
        paths_[order_[0]].local = build_.boolean(true);
        visit_blocks(nullptr);
    }

private:
    struct Path {
        int position = 0;
        /// The nearest dominator that is in no loop which the block is outside of.
        Block anchor = nullptr;
        TermId from_anchor = no_term;  ///< having got to the anchor, the work-item gets here
        TermId local = no_term;        ///< likewise from the start of this iteration of its loop
    };

    LoopId loop_of(Block block) { return ids_[loops_.getLoopFor(block)]; }

    /// The condition for going from `from` straight to `to`.
    TermId branch(Block from, Block to) {
        translation_.move_to(loop_of(from), no_term);
        const llvm::Instruction* last = from->getTerminator();
        if (const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(last)) {
            const Lanes value = translation_.lanes(choice->getCondition());
            TermId chosen = build_.boolean(false);
            TermId any = build_.boolean(false);
            for (const auto& item : choice->cases()) {
                const TermId match =
                    build_.make(Op::eq, value.at(0), translation_.lanes(item.getCaseValue()).at(0));
                any = build_.either(any, match);
                if (item.getCaseSuccessor() == to) chosen = build_.either(chosen, match);
            }
            return choice->getDefaultDest() == to ? build_.either(chosen, build_.negation(any)) : chosen;
        }
        const auto* jump = llvm::dyn_cast<llvm::BranchInst>(last);
        if (jump == nullptr)
            return translation_.fresh(Op::unknown, llvm::Type::getInt1Ty(from->getContext()))[0];
        if (!jump->isConditional() || jump->getSuccessor(0) == jump->getSuccessor(1))
            return build_.boolean(true);
        const TermId condition = translation_.lanes(jump->getCondition())[0];
        return jump->getSuccessor(0) == to ? condition : build_.negation(condition);
    }

    /// Having got to `start`, which dominates `from`, the work-item goes on to `from` and then to `to`.
    TermId edge(Block start, Block from, Block to) {
        const LoopId level = loop_of(start);
        TermId condition = build_.seen_from(level, branch(from, to));
        for (Block step = from; step != start; step = paths_[step].anchor)
            condition = build_.both(build_.seen_from(level, paths_[step].from_anchor), condition);
        return condition;
    }

    /// Whether every way on from `start`, within this iteration, leads to `block`. Loops on the way are taken
    /// to end.
    bool always_follows(Block start, Block block) {
        const llvm::Loop* level = loops_.getLoopFor(start);
        llvm::SmallPtrSet<Block, 16> seen{start, block};
        std::vector<Block> pending{start};
        while (!pending.empty()) {
            const Block at = pending.back();
            pending.pop_back();
            const llvm::Loop* loop = loops_.getLoopFor(at);
            if (llvm::succ_empty(at) || (loop != level && loop->getHeader() == at && loop->hasNoExitBlocks()))
                return false;
            for (const Block next : llvm::successors(at)) {
                if (level != nullptr && (next == level->getHeader() || !level->contains(next))) return false;
                if (loops_.getLoopFor(next) == level && paths_[next].position > paths_[block].position)
                    return false;
                if (seen.insert(next).second) pending.push_back(next);
            }
        }
        return true;
    }

    /// Finds the way to `block` from outside any loop that it begins, and the values that its phis get on it.
    std::vector<Lanes> arrive(Block block) {
        const llvm::DomTreeNode* dominator = dominators_.getNode(block)->getIDom();
        const Block nearest = dominator->getBlock();
        const auto encloses = [&](Block other) {
            return loops_.getLoopFor(other) == nullptr || loops_.getLoopFor(other)->contains(block);
        };
        while (!encloses(dominator->getBlock())) dominator = dominator->getIDom();
        const Block anchor = dominator->getBlock();

        Ways ways;
        TermId any = build_.boolean(false);
        for (const Block from : llvm::predecessors(block)) {
            if (dominators_.dominates(block, from)) continue;
            ways.emplace_back(from, edge(anchor, from, block));
            any = build_.either(any, ways.back().second);
        }
        // After a loop, the condition also tells how it ended.
        if (always_follows(anchor, block))
            any = anchor == nearest ? build_.boolean(true) : build_.make(Op::holds, any);
        Path& path = paths_[block];
        path = {path.position, anchor, any, build_.both(paths_[anchor].local, any)};
        return merge(block, ways, loop_of(anchor));
    }

    using Ways = std::vector<std::pair<Block, TermId>>;

    std::vector<Lanes> merge(Block block, const Ways& ways, LoopId level) {
        translation_.move_to(level, no_term);
        std::vector<Lanes> values;
        for (const llvm::PHINode& phi : block->phis()) {
            Lanes value = translation_.lanes(phi.getIncomingValueForBlock(ways.back().first));
            for (auto way = ways.rbegin() + 1; way != ways.rend(); ++way) {
                const Lanes other = translation_.lanes(phi.getIncomingValueForBlock(way->first));
                for (std::size_t i = 0; i < value.size(); ++i)
                    value[i] = build_.select(way->second, other[i], value[i]);
            }
            values.push_back(std::move(value));
        }
        return values;
    }

    void visit_instructions(Block block) {
        const LoopId level = loop_of(block);
        translation_.move_to(level, build_.both(entered_[level], paths_[block].local), paths_[block].local);
        for (const llvm::Instruction& instruction : *block)
            if (!llvm::isa<llvm::PHINode, llvm::ReturnInst>(instruction)) translation_.translate(instruction);
    }

    void visit_blocks(const llvm::Loop* level) {
        const Block first = level == nullptr ? order_[0] : level->getHeader();
        visit_instructions(first);
        for (const Block block : std::span(order_).subspan(paths_[first].position + 1)) {
            const llvm::Loop* loop = loops_.getLoopFor(block);
            if (loop == level) {
                const std::vector<Lanes> values = arrive(block);
                auto value = values.begin();
                for (const llvm::PHINode& phi : block->phis()) translation_.define(&phi, *value++);
                visit_instructions(block);
            } else if (loop != nullptr && loop->getHeader() == block && loop->getParentLoop() == level) {
                visit_loop(*loop);
            }
        }
    }

    void visit_loop(const llvm::Loop& loop) {
        const Block header = loop.getHeader();
        const std::vector<Lanes> firsts = arrive(header);
        std::vector<Loop>& loops = build_.terms().loops;
        const auto id = static_cast<LoopId>(loops.size());
        const LoopId parent = ids_[loop.getParentLoop()];
        ids_[&loop] = id;
        entered_.push_back(build_.both(entered_[parent], paths_[header].local));
        loops.push_back({parent, entered_[id]});
        const TermId entered = std::exchange(paths_[header].local, build_.boolean(true));

        translation_.move_to(id, entered_[id]);
        translation_.note_loop(*header);
        std::vector<Lanes> variables;
        for (const llvm::PHINode& phi : header->phis()) {
            variables.push_back(translation_.fresh(Op::loop_variable, phi.getType()));
            if (const TermId object = translation_.sole_object(&phi); object != no_term)
                variables.back()[0] = object;
            translation_.define(&phi, variables.back());
        }
        std::vector<LoopVariable> cells = translation_.arrays().enter(loop, id);
        visit_blocks(&loop);
        translation_.arrays().leave(loop, id, entered, cells);
        loops[id].variables = std::move(cells);

        Ways ways;
        loops[id].again = build_.boolean(false);
        for (const Block from : llvm::predecessors(header)) {
            if (!loop.contains(from)) continue;
            ways.emplace_back(from, edge(header, from, header));
            loops[id].again = build_.either(loops[id].again, ways.back().second);
        }
        const std::vector<Lanes> nexts = merge(header, ways, id);
        for (std::size_t i = 0; i < variables.size(); ++i)
            for (std::size_t lane = 0; lane < variables[i].size(); ++lane)
                if (!build_.constant(variables[i][lane]))
                    loops[id].variables.push_back({variables[i][lane], firsts[i][lane], nexts[i][lane]});
    }

    Translation& translation_;
    Builder& build_;
    llvm::DominatorTree dominators_;
    llvm::LoopInfo loops_;
    std::vector<Block> order_;  // each block after its predecessors, but for the ways back to a loop's start
    llvm::DenseMap<Block, Path> paths_;
    std::map<const llvm::Loop*, LoopId> ids_;
    std::vector<TermId> entered_;  // by loop
};

}  // namespace

Origins summarise(llvm::Function& kernel, const SourceFacts& facts, Summary& summary) {
    Translation translation(kernel, facts, summary);
    Walk(kernel, translation).run();
    translation.finish();
    return translation.origins();
}

}  // namespace pixvet
