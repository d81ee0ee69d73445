#include "compiler/passes/prefetch.hpp"

#include <llvm/ADT/MapVector.h>

#include "compiler/passes/stored_image.hpp"

namespace pixvet::lower {
namespace {

/// Computes values again, in scalars, for another work-item.
class Recomputation {
public:
    Recomputation(Builder& build, Value* x, Value* y) : build_(build) {
        Function& function = *build.GetInsertBlock()->getParent();
        copies_ = {{x_of(function), x}, {y_of(function), y}};
    }

    /// Null if that takes a branch, or much.
    Value* of(Value* value) {
        constexpr std::size_t most_steps = 80;
        if (const auto known = copies_.find(value); known != copies_.end()) return known->second;
        const auto* step = llvm::dyn_cast<Instruction>(value);
        if (step == nullptr) return value;
        if (llvm::isa<llvm::PHINode, llvm::AllocaInst>(step) || ++steps_ > most_steps) return nullptr;
        std::vector<Value*> operands;
        for (Value* operand : step->operands())
            if (operands.emplace_back(of(operand)) == nullptr) return nullptr;
        Instruction* copy = build_.Insert(step->clone());
        for (unsigned i = 0; i < operands.size(); ++i) copy->setOperand(i, operands[i]);
        return copies_[value] = copy;
    }

private:
    Builder& build_;
    std::map<const Value*, Value*> copies_;
    std::size_t steps_ = 0;
};

}  // namespace

void add_prefetches(Unit& unit, Function& function, ValueSet& same, int run) {
    constexpr int line_bytes = 64;
    const ValueSet varying = varying_values(function, same);
    const auto is_gather = [&](const llvm::CallInst& access) {
        return varying.contains(access.getArgOperand(2)) ||
               !has_unit_stride(access.getArgOperand(1), varying);
    };
    llvm::MapVector<int, llvm::CallInst*> lasts;  // by image: a stencil's lowest tap, or else any access
    for (const llvm::StringRef kind : {marker::load, marker::store})
        for (llvm::CallInst* access : calls_to(function, kind))
            if (unit.plane(number(*access, 0)) == nullptr && varying.contains(access))
                lasts[number(*access, 0)] = access;
    std::map<int, int> lowest;
    for (const auto& [load, step] : nearby(unit, function, marker::load)) {
        const int image = number(*load, 0);
        if (lasts.count(image) == 0 || is_gather(*lasts[image])) continue;
        if (int& row = lowest.try_emplace(image, step.y).first->second; step.y >= row) {
            row = step.y;
            lasts[image] = load;
        }
    }
    if (unit.request().rings.empty() &&
        llvm::none_of(lasts, [&](auto one) { return is_gather(*one.second); }))
        return;

    for (const auto& [number, access] : lasts) {
        const StoredImage image(unit, function, number);
        Builder build(access);
        const int lines = (run * image.pixel_bytes() + line_bytes - 1) / line_bytes;
        const int apart = run / lines;
        // A gather's lanes take turns, since each may be in a row of its own.
        Value* turn = is_gather(*access) ? build.CreateAnd(y_of(function), apart - 1) : build.getInt32(0);
        Value* y = build.CreateAdd(y_of(function),
                                   build.getInt32(is_gather(*access) ? apart : step_of(unit.request()) + 1));
        for (int line = 0; line < lines; ++line) {
            Value* x = build.CreateAdd(x_of(function), build.CreateAdd(turn, build.getInt32(line * apart)));
            same.insert(x);
            Recomputation later(build, x, y);
            Value* column = later.of(access->getArgOperand(1));
            if (Value* row = column != nullptr ? later.of(access->getArgOperand(2)) : nullptr)
                call(build, build.getVoidTy(), marker::prefetch, {image.address(build, column, row).pointer});
        }
    }
}

}  // namespace pixvet::lower
