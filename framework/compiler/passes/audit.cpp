#include "compiler/passes/audit.hpp"

#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <set>

namespace pixvet::lower {

void audit_access(const Unit& unit, Builder& build, Value* is_moved) {
    if (unit.request().audits_clamps)
        call(build, build.getVoidTy(), marker::audit, {build.CreateNot(is_moved)});
}

void audit_loads(const Unit& unit, Function& function) {
    if (!unit.request().audits_clamps) return;
    std::set<std::tuple<llvm::BasicBlock*, int, Value*, Value*>> pixels;
    for (llvm::CallInst* load : calls_to(function, marker::load)) {
        Value* x = load->getArgOperand(1);
        Value* y = load->getArgOperand(2);
        if (!pixels.emplace(load->getParent(), number(*load, 0), x, y).second) continue;
        Builder build(load->getNextNode());
        Value* moves = call(build, build.getInt32Ty(), marker::load,
                            {load->getArgOperand(0), x, y, build.getInt32(audit_channel)});
        audit_access(unit, build, build.CreateIsNotNull(moves));
    }
}

void gather_audits(Function& function) {
    const std::vector<llvm::CallInst*> audits = calls_to(function, marker::audit);
    if (audits.empty()) return;
    Builder build(&function.getEntryBlock().front());
    llvm::AllocaInst* is_sound = build.CreateAlloca(build.getInt1Ty());
    build.CreateStore(build.getTrue(), is_sound);
    const auto so_far = [&] { return build.CreateLoad(build.getInt1Ty(), is_sound); };
    for (llvm::CallInst* audit : audits) {
        build.SetInsertPoint(audit);
        build.CreateStore(build.CreateAnd(so_far(), audit->getArgOperand(0)), is_sound);
        audit->eraseFromParent();
    }
    build.SetInsertPoint(&exit_of(function));
    call(build, build.getVoidTy(), marker::audit, {so_far()});
    llvm::DominatorTree dominators(function);
    llvm::PromoteMemToReg({is_sound}, dominators);
}

}  // namespace pixvet::lower
