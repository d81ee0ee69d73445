// The few PTX instructions that are known to do nothing but compute their outputs.

#include <llvm/IR/InlineAsm.h>

#include <algorithm>

#include "compiler/summary/translation.hpp"

namespace pixvet {
namespace {

/// As LLVM spells them. The operands are part of the text, since one in another order could overwrite an
/// input.
struct Known {
    std::string_view text;
    std::string_view constraints;
    bool needs_warp = false;
};

constexpr std::array<Known, 8> known_instructions{{
    {"prmt.b32 $0, $1, $2, $3;", "=r,r,r,r"},
    {"dp2a.lo.s32.u32 $0, $1, $2, $3;", "=r,r,r,r"},
    {"dp2a.hi.s32.u32 $0, $1, $2, $3;", "=r,r,r,r"},
    {"min.u16x2 $0, $1, $2;", "=r,r,r"},
    {"max.u16x2 $0, $1, $2;", "=r,r,r"},
    {"ex2.approx.ftz.f32 $0, $1;", "=r,r"},
    {"cvt.rn.f16x2.f32 $0, $1, $2;", "=r,r,r"},
    {"mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {$0, $1, $2, $3}, {$4, $5, $6, $7}, {$8, $9}, "
     "{$10, $11, $12, $13};",
     "=r,=r,=r,=r,r,r,r,r,r,r,r,r,r,r", true},
}};

constexpr int warp_items = 32;

/// An integer of 32 bits, or a struct of them.
bool fits_registers(const llvm::Type* type) {
    const auto fits = [](const llvm::Type* part) { return part->isIntegerTy(32); };
    return type->isStructTy() ? llvm::all_of(type->subtypes(), fits) : fits(type);
}

const Known* recognise(const llvm::CallBase& call) {
    const auto& assembly = *llvm::cast<llvm::InlineAsm>(call.getCalledOperand());
    if (!llvm::isa<llvm::CallInst>(call) || !fits_registers(call.getType()) ||
        !llvm::all_of(assembly.getFunctionType()->params(), fits_registers))
        return nullptr;
    const auto* known = std::ranges::find_if(known_instructions, [&](const Known& one) {
        return one.text == assembly.getAsmString() && one.constraints == assembly.getConstraintString();
    });
    // A compiler may move a statement that is not volatile to where only some of a warp gets.
    return known == known_instructions.end() || (known->needs_warp && !assembly.hasSideEffects()) ? nullptr
                                                                                                  : known;
}

}  // namespace

Lanes Translation::assembly(const llvm::CallBase& call) {
    const Known* known = facts_.takes_ptx ? recognise(call) : nullptr;
    const std::optional<Extent>& group = summary_.signature.required_group;
    if (known == nullptr) {
        unmodelled(call, "this assembly");
    } else if (known->needs_warp && (!group || (*group)[0] % warp_items != 0)) {
        unmodelled(call, "this instruction, without a reqd_work_group_size whose width is a multiple of 32,");
    } else if (known->needs_warp) {
        // Whole warps get to it if the whole group does, which is what a barrier without a fence asks.
        summary_.group_calls.push_back({site(call), GroupCall::barrier, {build_.integer(0)}});
    }
    return fresh(Op::unknown, call.getType());
}

}  // namespace pixvet
