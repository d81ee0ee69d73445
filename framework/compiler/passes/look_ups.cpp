#include "compiler/passes/look_ups.hpp"

#include "compiler/passes/audit.hpp"
#include "compiler/passes/stored_image.hpp"
#include "compiler/passes/uniformity.hpp"

namespace pixvet::lower {
namespace {

bool is_mostly_look_ups(const Unit& unit, Function& function) {
    if (function.size() != 1 || !calls_to(function, marker::require).empty()) return false;
    const ValueSet varying = varying_values(function, {});
    int look_ups = 0;
    int others = 0;
    for (Instruction& step : function.getEntryBlock()) {
        const llvm::CallInst* load = as_call(&step, marker::load);
        if (load != nullptr && unit.is_table(number(*load, 0)) && !unit.is_permuted(number(*load, 0)))
            ++look_ups;
        else if (load != nullptr &&
                 (load->getArgOperand(1) != x_of(function) || load->getArgOperand(2) != y_of(function)))
            return false;
        else if (load == nullptr && varying.contains(&step) && !step.getType()->isVoidTy() &&
                 !llvm::isa<llvm::BitCastInst>(step))
            ++others;
    }
    const int for_audits = unit.request().audits_clamps ? 3 : 0;
    return look_ups > 0 && others <= look_ups + for_audits;
}

}  // namespace

Function* unroll_look_ups(Unit& unit, Function& function) {
    if (!is_mostly_look_ups(unit, function)) return nullptr;
    Function& block = unit.new_function("block");
    Builder build(&block.getEntryBlock());
    std::map<int, Clamped> runs;  // by image
    for (const llvm::StringRef kind : {marker::load, marker::store})
        for (const llvm::CallInst* access : calls_to(function, kind))
            if (const int image = number(*access, 0); !unit.is_table(image) && !runs.contains(image))
                runs[image] =
                    StoredImage(unit, block, image).address(build, x_of(block), y_of(block), widest_block);
    Instruction* exit = build.CreateRetVoid();

    for (int lane = 0; lane < widest_block; ++lane) {
        build.SetInsertPoint(exit);
        inline_call(
            *call_pixel(build, function, build.CreateAdd(x_of(block), build.getInt32(lane)), y_of(block)));
        for (llvm::CallInst* load : calls_to(block, marker::load)) {
            if (unit.is_table(number(*load, 0))) continue;
            build.SetInsertPoint(load);
            const Clamped& run = runs.at(number(*load, 0));
            replace(*load, number(*load, 3) == audit_channel
                               ? build.CreateZExt(run.is_moved, build.getInt32Ty())
                               : StoredImage(unit, block, number(*load, 0))
                                     .load_channel(build, run.pointer, lane, number(*load, 3)));
        }
        for (llvm::CallInst* store : calls_to(block, marker::store)) {
            build.SetInsertPoint(store);
            const Clamped& run = runs.at(number(*store, 0));
            audit_access(unit, build, run.is_moved);
            StoredImage(unit, block, number(*store, 0)).store_channels(build, run.pointer, lane, *store);
            store->eraseFromParent();
        }
    }
    return &block;
}

}  // namespace pixvet::lower
