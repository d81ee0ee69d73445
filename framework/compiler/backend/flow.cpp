// Control flow: blocks, jumps and phis.

#include <fmt/core.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

#include <pixvet/error.hpp>

#include "compiler/backend/writer.hpp"

namespace pixvet {
namespace {

using Block = const llvm::BasicBlock*;

std::optional<std::string> unroll_pragma(const llvm::Loop& loop) {
    if (const std::optional<int> count = llvm::getOptionalIntLoopAttribute(&loop, "llvm.loop.unroll.count"))
        return fmt::format("#pragma unroll {}", *count);
    if (llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.disable")) return "#pragma unroll 1";
    if (llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.enable") ||
        llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.full"))
        return "#pragma unroll";
    return std::nullopt;
}

}  // namespace

/// A natural loop is a `for (;;)`, which can carry its unroll pragma; every other edge is a goto.
class Writer::Flow {
public:
    explicit Flow(Writer& writer)
        : writer_(writer), listing_(writer.listing_), loops_(llvm::DominatorTree(writer.kernel_)) {
        for (const Block block : llvm::ReversePostOrderTraversal<const llvm::Function*>(&writer.kernel_)) {
            labels_[block] = listing_.name(fmt::format("block{}", order_.size()));
            order_.push_back(block);
        }
    }

    void write_blocks(const llvm::Loop* level) {
        for (const Block block : order_) {
            const llvm::Loop* loop = loops_.getLoopFor(block);
            if (loop == level) {
                if (!loops_.isLoopHeader(block)) listing_.place(labels_[block]);
                for (const llvm::Instruction& instruction : *block) write_located(instruction);
            } else if (loop != nullptr && loop->getHeader() == block && loop->getParentLoop() == level) {
                listing_.place(labels_[block]);
                if (const std::optional<std::string> pragma = unroll_pragma(*loop)) listing_.line(*pragma);
                listing_.line("for (;;) {");
                write_blocks(loop);
                listing_.place(labels_[block] + "_again");
                listing_.line("}");
            }
        }
    }

private:
    void write_located(const llvm::Instruction& instruction) {
        if (instruction.getDebugLoc() && instruction.getDebugLoc().getLine() > 0)
            place_ = instruction.getDebugLoc();
        try {
            if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
                for (const std::string& piece : writer_.pieces(phi, phi))
                    listing_.line(fmt::format("{} = {};", piece, arriving(piece)));
            } else if (instruction.isTerminator()) {
                write_terminator(instruction);
            } else {
                writer_.write_instruction(instruction);
            }
        } catch (const InputError& error) {
            if (place_ == nullptr) throw;
            throw InputError(
                fmt::format("{}:{}: {}", place_->getFilename().str(), place_->getLine(), error.what()));
        }
    }

    /// The phis of a block change at once, so each gets its value by way of a second variable.
    std::string arriving(const std::string& piece) {
        listing_.declare_variable(listing_.type_of(piece), piece + "_in");
        return piece + "_in";
    }

    std::string jump(Block from, Block to) {
        const bool goes_back = loops_.isLoopHeader(to) && loops_.getLoopFor(to)->contains(from);
        return listing_.jump(labels_[to] + (goes_back ? "_again" : ""));
    }

    void write_terminator(const llvm::Instruction& last) {
        const Block from = last.getParent();
        for (const Block to : llvm::successors(from)) {
            for (const llvm::PHINode& phi : to->phis()) {
                const std::vector<std::string> targets = writer_.pieces(&phi, &phi);
                const std::vector<std::string> values =
                    writer_.pieces(&phi, phi.getIncomingValueForBlock(from));
                for (std::size_t i = 0; i < targets.size(); ++i)
                    listing_.line(fmt::format("{} = {};", arriving(targets[i]), values[i]));
            }
        }
        if (const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&last)) {
            if (branch->isConditional())
                listing_.line(fmt::format("if ({}) {}", writer_.text(branch->getCondition()),
                                          jump(from, branch->getSuccessor(0))));
            listing_.line(jump(from, branch->getSuccessor(branch->getNumSuccessors() - 1)));
        } else if (const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&last)) {
            listing_.line(fmt::format("switch ({}) {{", writer_.text(choice->getCondition())));
            for (const auto& item : choice->cases())
                listing_.line(fmt::format("case {}: {}", writer_.text(item.getCaseValue()),
                                          jump(from, item.getCaseSuccessor())));
            listing_.line("}");
            listing_.line(jump(from, choice->getDefaultDest()));
        } else if (llvm::isa<llvm::ReturnInst, llvm::UnreachableInst>(last)) {
            const std::string value = last.getNumOperands() > 0 ? writer_.text(last.getOperand(0)) : "0";
            listing_.line(writer_.kernel_.getReturnType()->isVoidTy() ? "return;" : "return " + value + ';');
        } else {
            unwritable(fmt::format("the instruction '{}'", last.getOpcodeName()));
        }
    }

    Writer& writer_;
    Listing& listing_;
    llvm::LoopInfo loops_;
    std::vector<Block> order_;
    llvm::DenseMap<Block, std::string> labels_;
    const llvm::DILocation* place_ = nullptr;  // the last that an instruction had
};

void Writer::write_body() {
    Flow(*this).write_blocks(nullptr);
}

}  // namespace pixvet
