#include "compiler/passes/uniformity.hpp"

namespace pixvet::lower {
namespace {

std::optional<std::int64_t> stride_within(int depth, Value* value, const ValueSet& varying) {
    if (!varying.contains(value)) return 0;
    if (llvm::isa<llvm::Argument>(value)) return 1;
    auto* step = llvm::cast<Instruction>(value);
    if (depth == 0 || (!step->getType()->isIntegerTy(32) && !step->getType()->isIntegerTy(64)))
        return std::nullopt;
    const auto of = [&](unsigned operand) {
        return stride_within(depth - 1, step->getOperand(operand), varying);
    };
    if (llvm::isa<llvm::SExtInst, llvm::ZExtInst, llvm::TruncInst>(step) ||
        as_call(step, marker::position) != nullptr)
        return of(0);
    if (step->getOpcode() != Instruction::Add && step->getOpcode() != Instruction::Sub) return std::nullopt;
    const std::optional<std::int64_t> a = of(0);
    const std::optional<std::int64_t> b = a ? of(1) : std::nullopt;
    if (!b) return std::nullopt;
    return step->getOpcode() == Instruction::Add ? *a + *b : *a - *b;
}

}  // namespace

ValueSet dependants_of(ValueSet roots, const ValueSet& same) {
    for (std::vector pending(roots.begin(), roots.end()); !pending.empty();) {
        const Value* value = pending.back();
        pending.pop_back();
        if (as_call(const_cast<Value*>(value), marker::any) != nullptr) continue;
        for (const Value* user : value->users())
            if (!same.contains(user) && roots.insert(user).second) pending.push_back(user);
    }
    return roots;
}

ValueSet varying_values(Function& function, const ValueSet& same, const ValueSet& also) {
    ValueSet roots = also;
    roots.insert(x_of(function));
    return dependants_of(std::move(roots), same);
}

std::optional<std::int64_t> stride_of(Value* value, const ValueSet& varying) {
    constexpr int deepest = 10;
    return stride_within(deepest, value, varying);
}

bool has_unit_stride(Value* value, const ValueSet& varying) {
    return std::abs(stride_of(value, varying).value_or(0)) == 1;
}

}  // namespace pixvet::lower
