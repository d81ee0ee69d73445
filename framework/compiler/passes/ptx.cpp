#include "compiler/passes/ptx.hpp"

namespace pixvet::lower {
namespace {

Value* instruction(Builder& build, llvm::StringRef name, llvm::ArrayRef<Value*> operands) {
    return call(build, build.getInt32Ty(), (ptx_prefix + name).str(), operands);
}

}  // namespace

Value* pick_bytes(Builder& build, Value* a, Value* b, unsigned which) {
    return instruction(build, "prmt.b32", {a, b, build.getInt32(which)});
}

void use_plain_exp2(Function& function) {
    for (const char* name : {"exp2(float)", "native_exp2(float)", "half_exp2(float)"}) {
        for (llvm::CallInst* made : calls_to(function, name)) {
            Builder build(made);
            Value* bits = build.CreateBitCast(made->getArgOperand(0), build.getInt32Ty());
            replace(*made,
                    build.CreateBitCast(instruction(build, "ex2.approx.ftz.f32", {bits}), made->getType()));
        }
    }
}

}  // namespace pixvet::lower
