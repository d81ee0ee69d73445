#include "compiler/passes/channels.hpp"

namespace pixvet::lower {
namespace {

/// Whether `other` is to `channel` what `first` is to channel 0.
bool is_twin(const Unit& unit, const ValueSet& varying, Value* first, Value* other, int channel) {
    std::set<std::pair<Value*, Value*>> seen;
    for (std::vector pending{std::pair(first, other)}; !pending.empty();) {
        const auto [a, b] = pending.back();
        pending.pop_back();
        if ((a == b && !varying.contains(a)) || !seen.emplace(a, b).second) continue;
        const auto* one = llvm::dyn_cast<Instruction>(a);
        const auto* two = llvm::dyn_cast<Instruction>(b);
        if (!varying.contains(a) || one == nullptr || two == nullptr || !one->isSameOperationAs(two))
            return false;
        if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(one);
            phi != nullptr && (phi->getParent() != two->getParent() ||
                               !llvm::equal(phi->blocks(), llvm::cast<llvm::PHINode>(two)->blocks())))
            return false;
        const llvm::CallInst* load = as_call(a, marker::load);
        if (load == nullptr || unit.is_table(number(*load, 0))) {
            for (unsigned i = 0; i < one->getNumOperands(); ++i)
                pending.emplace_back(one->getOperand(i), two->getOperand(i));
            continue;
        }
        const llvm::CallInst* twin = as_call(b, marker::load);
        constexpr int alpha = 3;  // which is opaque everywhere
        if (twin == nullptr || !std::equal(load->arg_begin(), load->arg_begin() + 3, twin->arg_begin()) ||
            (std::pair(number(*load, 3), number(*twin, 3)) != std::pair(0, channel) &&
             std::pair(number(*load, 3), number(*twin, 3)) != std::pair(alpha, alpha)))
            return false;
    }
    return true;
}

}  // namespace

bool treats_channels_alike(const Unit& unit, Function& function, const ValueSet& varying,
                           const Moves& moves) {
    const auto is_packed_row = [&](const llvm::CallInst* access) {
        return unit.is_packed(number(*access, 0)) && moves.in_rows.contains(access) &&
               !moves.reversed.contains(access);
    };
    for (const llvm::CallInst* load : calls_to(function, marker::load))
        if (varying.contains(load) && !unit.is_table(number(*load, 0)) && !is_packed_row(load)) return false;
    return llvm::all_of(calls_to(function, marker::store), [&](const llvm::CallInst* store) {
        const auto value = [&](int channel) { return store->getArgOperand(marker::first_channel + channel); };
        return is_packed_row(store) && is_twin(unit, varying, value(0), value(1), 1) &&
               is_twin(unit, varying, value(0), value(2), 2);
    });
}

}  // namespace pixvet::lower
