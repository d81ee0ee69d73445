#include "compiler/passes/block.hpp"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/passes/audit.hpp"
#include "compiler/passes/built_ins.hpp"
#include "compiler/passes/channels.hpp"
#include "compiler/passes/clamps.hpp"
#include "compiler/passes/coarsen.hpp"
#include "compiler/passes/codes.hpp"
#include "compiler/passes/if_conversion.hpp"
#include "compiler/passes/look_ups.hpp"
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
            if (!unit.is_for_gpu() && unit.plane(number(*access, 0)) != nullptr) continue;
            const int bytes = PixelLayout(unit.format(number(*access, 0))).bytes();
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
Size block_for_gpu(const Footprint& footprint, unsigned instructions, int most_lanes) {
    constexpr unsigned most_instructions = 5500;
    Size block = footprint.has_loop  ? Size{std::max(4 / footprint.narrowest, 1), 1}
                 : footprint.gathers ? Size{1, 8}
                                     : Size{16 / footprint.widest_stored, footprint.has_other_rows ? 4 : 2};
    block.width = std::min(block.width, most_lanes);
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

/// Turns the requirements on positions that step by one into limits for the block's own x, which are the same
/// all along a row.
void require_a_span(Function& function, ValueSet& same, int run) {
    const ValueSet varying = varying_values(function, same);
    Builder build(function.getContext());
    std::array<Value*, 2> span{build.getInt64(0), build.getInt64(longest_lowered_side)};
    llvm::CallInst* last = nullptr;
    for (llvm::CallInst* requirement : calls_to(function, marker::require)) {
        const auto* test = llvm::dyn_cast<llvm::ICmpInst>(requirement->getArgOperand(0));
        if (test == nullptr || !test->isSigned() || test->isStrictPredicate() ||
            varying.contains(test->getOperand(1)) || !test->getOperand(0)->getType()->isIntegerTy(32) ||
            !has_unit_stride(test->getOperand(0), varying))
            continue;
        build.SetInsertPoint(last = requirement);
        const std::int64_t stride = *stride_of(test->getOperand(0), varying);
        Value* at_zero =
            build.CreateSub(test->getOperand(0), build.CreateMul(x_of(function), build.getInt32(stride)));
        same.insert(at_zero);
        // The position must not wrap either.
        std::array<Value*, 2> limits{build.getInt32(INT32_MIN), build.getInt32(INT32_MAX)};
        limits[test->getPredicate() == llvm::CmpInst::ICMP_SGE ? 0 : 1] = test->getOperand(1);
        for (const int side : {0, 1}) {
            Value* room = build.CreateSub(build.CreateSExt(limits[side], build.getInt64Ty()),
                                          build.CreateSExt(at_zero, build.getInt64Ty()));
            const int end = stride > 0 ? side : 1 - side;
            span[end] = call_built_in(build, build.getInt64Ty(), end == 0 ? "max" : "min", {"long", "long"},
                                      {span[end], stride > 0 ? room : build.CreateNeg(room)});
        }
        requirement->setArgOperand(0, build.getTrue());
    }
    if (last == nullptr) return;
    Value* x = build.CreateSExt(x_of(function), build.getInt64Ty());
    same.insert(x);
    Value* from = build.CreateICmpSGE(x, span[0]);
    Value* to = build.CreateICmpSLE(x, build.CreateSub(span[1], build.getInt64(run - 1)));
    last->setArgOperand(0, build.CreateAnd(from, to));
}

/// Whether it does little, with no branch, to rows of pixels that are one byte or three. Among rings, three
/// were measured to be slower.
bool is_light(Unit& unit, const Block& block) {
    constexpr std::size_t most_steps = 64;
    Function& function = *block.function;
    const ValueSet varying = varying_values(function, block.row_facts.same_outcome);
    const auto has_bytes = [&](const llvm::CallInst* access) {
        const StoredImage image(unit, function, number(*access, 0));
        return image.layout().bits == 8 && image.pixel_bytes() <= (unit.request().rings.empty() ? 3 : 1);
    };
    const auto is_in_row = [&](const llvm::CallInst* load) {
        return has_bytes(load) && block.row_facts.side_by_side.contains(load) &&
               !varying.contains(load->getArgOperand(2));
    };
    return function.size() == 1 && varying.size() <= most_steps &&
           llvm::all_of(calls_to(function, marker::load), is_in_row) &&
           llvm::all_of(calls_to(function, marker::store), has_bytes);
}

/// Returns whether it gathers stored pixels. Vectors that take two registers are faster too, since they share
/// their addresses and constants, and do not wait for each other.
bool vectorise_function(Unit& unit, Function& function, const Block& block) {
    const Interior::RowFacts& facts = block.row_facts;
    const ValueSet varying = varying_values(function, facts.same_outcome);
    Moves moves{.run = block.run()};
    bool gathers = false;
    for (const llvm::CallInst* store : calls_to(function, marker::store)) moves.in_rows.insert(store);
    for (llvm::CallInst* load : calls_to(function, marker::load)) {
        if (varying.contains(load) && unit.is_permuted(number(*load, 0))) moves.permuted.insert(load);
        if (!facts.side_by_side.contains(load) || varying.contains(load->getArgOperand(2))) {
            gathers = gathers || (varying.contains(load) && unit.plane(number(*load, 0)) == nullptr);
            continue;
        }
        moves.in_rows.insert(load);
        if (facts.reversed.contains(load)) moves.reversed.insert(load);
        if (const auto sure = block.sure_loads.find(load); sure != block.sure_loads.end())
            moves.in_windows.insert(*sure);
    }
    moves.in_values = treats_channels_alike(unit, function, varying, moves);
    join_pairs(unit, block.pairs, moves);
    merge_requirements(function);
    const RowAccesses rows = lower_pixel_accesses(unit, function, moves);
    lower_code_conversions(unit, function);
    vectorise(function, facts.same_outcome, rows, widest_block, moves.run / widest_block);
    return gathers;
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

/// In proportion to a driver's time to build it. The order of accesses takes most of that.
double build_cost(const Function& function) {
    double cost = 0;
    for (const Instruction& instruction : llvm::instructions(function))
        cost += llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction) ? 4 : 1;
    return cost;
}

}  // namespace

void partition_borders(Unit& unit, Stage& stage) {
    stage.block.interior = std::make_unique<Interior>(unit, stage.pixel, stage.block.unroll_limit,
                                                      stage.block.kind == Block::exterior);
    stage.block.function = &stage.block.interior->function();
}

void make_speculable(Unit& unit, Stage& stage) {
    Block& block = stage.block;
    Function& function = *block.function;
    const bool is_for_rows = !unit.is_for_gpu() && stage.pixel.writes_own_pixel;
    clamp_divisors(function);
    if (is_for_rows) remove_switches(function);
    if (!unit.is_for_gpu() || !stage.pixel.writes_own_pixel)
        clamp_accesses(unit, function);  // else after the jam
    remove_dead_code(function);
    audit_loads(unit, function);
    gather_audits(function);
    if (is_for_rows) block.row_facts = block.interior->row_facts();
    block.shape.interior = block.interior->finish();
    block.shape.gathers = footprint_of(unit, function).gathers;
}

void flatten_branches(Unit& unit, Stage& stage) {
    Block& block = stage.block;
    Function& function = *block.function;
    block.pairs = find_pairs(unit, function);
    const llvm::PostDominatorTree post_dominators(function);
    for (const auto& [load, step] : nearby(unit, function, marker::load))
        if (post_dominators.dominates(load->getParent(), &function.getEntryBlock()))
            block.sure_loads[load] = step;
    // Each of these is within the image for every work-item.
    Interior::RowFacts& facts = block.row_facts;
    const ValueSet varying = varying_values(function, facts.same_outcome);
    for (llvm::CallInst* load : calls_to(function, marker::load)) {
        if (!post_dominators.dominates(load->getParent(), &function.getEntryBlock()) ||
            !has_unit_stride(load->getArgOperand(1), varying))
            continue;
        facts.side_by_side.insert(load);
        if (stride_of(load->getArgOperand(1), varying) < 0) facts.reversed.insert(load);
    }
    block.is_flat = if_convert(function, facts) && can_vectorise(function, facts.same_outcome);
}

void vectorise_block(Unit& unit, Stage& stage) {
    Block& block = stage.block;
    block.shape.lanes = widest_block;
    for (const TableFill& table : block.tables) vectorise_function(unit, *table.function, {});
    if (Function* unrolled = unroll_look_ups(unit, *block.function)) {
        block.function = unrolled;
        return;
    }
    require_a_span(*block.function, block.row_facts.same_outcome, block.run());
    block.is_light = is_light(unit, block);
    block.shape.gathers = vectorise_function(unit, *block.function, block);
}

void unroll_and_jam(Unit& unit, Stage& stage) {
    Block& block = stage.block;
    const Footprint footprint = footprint_of(unit, *block.function);
    // Its blocks reach past what is needed, and there they read what earlier stages have left in the array.
    if (footprint.has_loop && !stage.rings.empty()) give_up("a loop would fill a local tile");
    const Size size =
        block_for_gpu(footprint, block.function->getInstructionCount(), unit.local_rows().lanes);
    block.shape.lanes = size.width;
    block.shape.rows = size.height;
    block.function = &coarsen(unit, *block.function, size);
    Moves moves;
    join_pairs(unit, find_pairs(unit, *block.function), moves);
    lower_pixel_accesses(unit, *block.function, moves);
}

void lower_markers(Unit& unit, Function& function) {
    lower_pixel_accesses(unit, function);
    for (llvm::CallInst* any : calls_to(function, marker::any)) replace(*any, any->getArgOperand(0));
    gather_audits(function);
    lower_code_conversions(unit, function);
    if (unit.request().has_ptx) use_plain_exp2(function);
    if (!unit.is_for_gpu()) round_scalars_as_vectors(function);
    name_intrinsics(function);
    remove_dead_code(function);
}

void add_verdict(Unit& unit, Stage& stage) {
    Function& function = unit.new_function("verdict", true);
    Builder build(&function.getEntryBlock());
    llvm::CallInst* made =
        call_pixel(build, *std::exchange(stage.block.function, &function), x_of(function), y_of(function));
    build.CreateRet(build.getTrue());
    inline_call(*made);
    merge_requirements(function);
    llvm::BasicBlock* declined = llvm::BasicBlock::Create(function.getContext(), "", &function);
    build.SetInsertPoint(declined);
    llvm::CallInst* other = stage.block.fallback != nullptr
                                ? call_pixel(build, *stage.block.fallback, x_of(function), y_of(function))
                                : nullptr;
    build.CreateRet(other != nullptr ? static_cast<Value*>(other) : build.getFalse());
    for (const llvm::StringRef kind : {marker::fits, marker::require}) {
        for (llvm::CallInst* requirement : calls_to(function, kind)) {
            if (unit.is_for_gpu() || stage.block.fallback != nullptr) decide_early(*requirement);
            llvm::BasicBlock* before = requirement->getParent();
            llvm::BasicBlock* after = before->splitBasicBlock(requirement);
            before->getTerminator()->eraseFromParent();
            build.SetInsertPoint(before);
            build.CreateCondBr(requirement->getArgOperand(0), after, declined);
            requirement->eraseFromParent();
        }
    }
    if (other != nullptr) inline_call(*other);
    llvm::EliminateUnreachableBlocks(function);
}

/// What an unrolled instruction turns into depends on the formats and on the passes after it: a pixel of four
/// floats takes 12 loads and shuffles in a CPU's vectors, and a gather takes one for each lane. So the
/// finished block is measured.
bool is_unrolled_too_far(const Unit& unit, const Block& block) {
    // A second or two for PoCL. A GPU's blocks have a bound of their own, so there it is for each pixel.
    const double most_cost = unit.is_for_gpu() ? 6000 * block.shape.lanes * block.shape.rows : 5000;
    return build_cost(*block.function) * block.interior->unrolled_share() > most_cost;
}

}  // namespace pixvet::lower
