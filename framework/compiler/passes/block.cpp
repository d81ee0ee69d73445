#include "compiler/passes/block.hpp"

#include "compiler/passes/audit.hpp"
#include "compiler/passes/built_ins.hpp"
#include "compiler/passes/coarsen.hpp"
#include "compiler/passes/codes.hpp"
#include "compiler/passes/interior.hpp"
#include "compiler/passes/pairs.hpp"
#include "compiler/passes/ptx.hpp"
#include "compiler/passes/simplify.hpp"
#include "compiler/passes/vectorise.hpp"

namespace pixvet::lower {
namespace {

/// How the interior reads.
struct Footprint {
    bool gathers = false;
    bool has_loop = false;
    bool has_other_rows = false;
    int narrowest = 16;  ///< the bytes of a pixel
    int widest_stored = 1;
};

Footprint footprint_of(Unit& unit, Function& interior) {
    AffineForms forms(unit, interior);
    Footprint footprint{.has_loop = !forms.analyses().loops.empty()};
    for (const llvm::StringRef kind : {marker::load, marker::store}) {
        for (const llvm::CallInst* access : calls_to(interior, kind)) {
            const int bytes = PixelLayout(unit.request().images[number(*access, 0)]).bytes();
            if (kind == marker::store) footprint.widest_stored = std::max(footprint.widest_stored, bytes);
            const std::optional<int> down = forms.distance(access->getArgOperand(2), y_of(interior));
            if (!down || !forms.distance(access->getArgOperand(1), x_of(interior))) {
                footprint.gathers = true;
                continue;
            }
            footprint.has_other_rows = footprint.has_other_rows || *down != 0;
            footprint.narrowest = std::min(footprint.narrowest, bytes);
        }
    }
    return footprint;
}

/// A row of a block stores 16 bytes, which one instruction moves, so a warp leaves no gaps. With gathers it
/// is one pixel, so that the reads of a warp stay close. Rows share a stencil's loads and a work-item's
/// start, until registers run short.
Size block_for_gpu(const Footprint& footprint, unsigned instructions) {
    constexpr unsigned most_instructions = 5500;
    Size block = footprint.has_loop  ? Size{std::max(4 / footprint.narrowest, 1), 1}
                 : footprint.gathers ? Size{1, 8}
                                     : Size{16 / footprint.widest_stored, footprint.has_other_rows ? 4 : 2};
    while (block.width * block.height * instructions > most_instructions && block != Size{1, 1})
        (block.width > 4 || block.height == 1 ? block.width : block.height) /= 2;
    return block;
}

void merge_requirements(Function& function) {
    const std::vector<llvm::CallInst*> all = calls_to(function, marker::require);
    const llvm::DominatorTree dominators(function);
    llvm::CallInst* last = nullptr;
    for (llvm::CallInst* one : all) {
        if (last != nullptr) {
            if (dominators.dominates(one, last)) std::swap(one, last);
            Builder build(one);
            one->setArgOperand(0, build.CreateAnd(last->getArgOperand(0), one->getArgOperand(0)));
            last->eraseFromParent();
        }
        last = one;
    }
}

/// Then the driver can keep a channel in a byte or two, and a register has room for more of them.
bool only_moves_codes(const Function& function) {
    return llvm::none_of(llvm::instructions(function),
                         [](const Instruction& instruction) { return instruction.getType()->isFloatTy(); });
}

/// Then finding a block's addresses costs as much as its pixels do, and longer vectors still fit the
/// registers.
bool is_short(const Function& function) {
    return function.size() == 1 && function.getInstructionCount() <= 32;
}

/// Leaves the markers if the function cannot be vectorised.
void vectorise_for_cpu(Unit& unit, Function& function, const Interior::RowFacts& facts, Lowered& lowered) {
    const Pairs pairs = find_pairs(unit, function);
    if (!if_convert(function, facts.same_outcome) || !can_vectorise(function, facts.same_outcome)) return;
    const ValueSet varying = varying_values(function, facts.same_outcome);
    lowered.lanes =
        only_moves_codes(function) || is_short(function) ? widest_block : unit.request().vector_lanes;
    lowered.gathers = false;
    Moves moves{.run = lowered.lanes};
    for (const llvm::CallInst* store : calls_to(function, marker::store)) moves.in_rows.insert(store);
    for (llvm::CallInst* load : calls_to(function, marker::load)) {
        if (facts.side_by_side.contains(load) && !varying.contains(load->getArgOperand(2)))
            moves.in_rows.insert(load);
        else
            lowered.gathers = lowered.gathers || varying.contains(load);
    }
    join_pairs(unit, pairs, moves);
    merge_requirements(function);
    const RowAccesses rows = lower_pixel_accesses(unit, function, moves);
    lower_code_conversions(unit, function);
    vectorise(function, facts.same_outcome, rows, lowered.lanes);
}

/// Moves what the requirement does not need to after it, so that a block that declines has done little.
void decide_early(llvm::CallInst& requirement) {
    llvm::SmallPtrSet<const llvm::Value*, 32> needed{requirement.getArgOperand(0)};
    for (Instruction* step = requirement.getPrevNode(); step != nullptr;) {
        if (llvm::isa<llvm::PHINode, llvm::AllocaInst>(step) || step->mayWriteToMemory()) return;
        Instruction* earlier = step->getPrevNode();
        if (needed.contains(step))
            needed.insert(step->value_op_begin(), step->value_op_end());
        else
            step->moveAfter(&requirement);
        step = earlier;
    }
}

Function& with_verdict(Unit& unit, Function& body) {
    Function& function = unit.new_function("verdict", true);
    Builder build(&function.getEntryBlock());
    llvm::CallInst* made = call_pixel(build, body, x_of(function), y_of(function));
    build.CreateRet(build.getTrue());
    inline_call(*made);
    merge_requirements(function);
    for (llvm::CallInst* requirement : calls_to(function, marker::require)) {
        if (unit.is_for_gpu()) decide_early(*requirement);
        llvm::BasicBlock* before = requirement->getParent();
        llvm::BasicBlock* after = before->splitBasicBlock(requirement);
        build.SetInsertPoint(llvm::BasicBlock::Create(function.getContext(), "", &function));
        llvm::BasicBlock* declined = build.CreateRet(build.getFalse())->getParent();
        before->getTerminator()->eraseFromParent();
        build.SetInsertPoint(before);
        build.CreateCondBr(requirement->getArgOperand(0), after, declined);
        requirement->eraseFromParent();
    }
    return function;
}

Function& block_of(Unit& unit, const PixelFunction& pixel, Interior& interior, Lowered& lowered) {
    Function* block = &interior.function();
    clamp_divisors(*block);
    const bool is_coarsened = unit.is_for_gpu() && pixel.writes_own_pixel;
    const bool is_vectorised = !unit.is_for_gpu() && pixel.writes_own_pixel;
    if (is_vectorised) remove_switches(*block);
    if (!is_coarsened) clamp_accesses(unit, *block);
    remove_dead_code(*block);
    audit_loads(unit, *block);
    gather_audits(*block);
    const Interior::RowFacts facts = is_vectorised ? interior.row_facts() : Interior::RowFacts{};
    lowered.interior = interior.finish();
    const Footprint footprint = footprint_of(unit, *block);
    lowered.gathers = footprint.gathers;
    lowered.stores_whole_blocks = pixel.writes_own_pixel;

    if (is_coarsened) {
        const Size size = block_for_gpu(footprint, block->getInstructionCount());
        lowered.lanes = size.width;
        lowered.rows = size.height;
        block = &coarsen(unit, *block, size);
        Moves moves;
        join_pairs(unit, find_pairs(unit, *block), moves);
        lower_pixel_accesses(unit, *block, moves);
    } else if (is_vectorised) {
        vectorise_for_cpu(unit, *block, facts, lowered);
    }
    lower_markers(unit, *block);
    return *block;
}

/// In proportion to a driver's time to build it. The order of accesses takes most of that.
double build_cost(const Function& function) {
    double cost = 0;
    for (const Instruction& instruction : llvm::instructions(function))
        cost += llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction) ? 4 : 1;
    return cost;
}

}  // namespace

void lower_markers(Unit& unit, Function& function) {
    lower_pixel_accesses(unit, function);
    gather_audits(function);
    lower_code_conversions(unit, function);
    if (unit.request().has_ptx) use_plain_exp2(function);
    if (!unit.is_for_gpu()) round_scalars_as_vectors(function);
    name_intrinsics(function);
    remove_dead_code(function);
}

/// What an unrolled instruction turns into depends on the formats and on the passes after it: a pixel of four
/// floats takes 12 loads and shuffles in a CPU's vectors, and a gather takes one for each lane. So the
/// finished block is measured, and made again with less unrolling if that has cost too much.
Function& make_block(Unit& unit, const PixelFunction& pixel, Lowered& lowered) {
    // A second or two for PoCL. A GPU's blocks have a bound of their own, so there it is for each pixel.
    const double most_cost = unit.is_for_gpu() ? 6000 : 5000;
    for (unsigned limit = Interior::most_unrolled;; limit /= 2) {
        lowered = {};
        Interior interior(unit, pixel, limit);
        Function& block = block_of(unit, pixel, interior, lowered);
        const int copies = unit.is_for_gpu() ? lowered.lanes * lowered.rows : 1;
        if (build_cost(block) * interior.unrolled_share() <= most_cost * copies)
            return with_verdict(unit, block);
    }
}

}  // namespace pixvet::lower
