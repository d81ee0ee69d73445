#include "compiler/passes/pairs.hpp"

#include "compiler/passes/affine.hpp"
#include "compiler/passes/audit.hpp"

namespace pixvet::lower {

Pairs find_pairs(Unit& unit, Function& function) {
    AffineForms forms(unit, function);
    std::map<std::tuple<llvm::BasicBlock*, int, Value*>, std::vector<llvm::CallInst*>> rows;
    for (llvm::CallInst* load : calls_to(function, marker::load))
        if (unit.plane(number(*load, 0)) == nullptr &&
            PixelLayout(unit.format(number(*load, 0))).bytes() <= 4 &&
            !forms.distance(load->getArgOperand(1), x_of(function)))
            rows[{load->getParent(), number(*load, 0), load->getArgOperand(2)}].push_back(load);
    Pairs pairs;
    for (const auto& [row, loads] : rows) {
        std::map<const Value*, const llvm::CallInst*> lefts;  // by x
        for (const llvm::CallInst* load : loads) {
            Value* x = load->getArgOperand(1);
            const auto right = llvm::find_if(loads, [&](const llvm::CallInst* other) {
                return load->comesBefore(other) && !lefts.contains(other->getArgOperand(1)) &&
                       forms.distance(other->getArgOperand(1), x) == 1;
            });
            if (!lefts.contains(x) && right != loads.end())
                lefts[x] = lefts[(*right)->getArgOperand(1)] = load;
        }
        for (llvm::CallInst* load : loads) {
            const auto left = lefts.find(load->getArgOperand(1));
            if (left != lefts.end() && !load->comesBefore(left->second)) pairs[load] = left->second;
        }
    }
    return pairs;
}

void join_pairs(const Unit& unit, const Pairs& pairs, Moves& moves) {
    for (const auto& [load, left] : pairs) {
        if (moves.in_rows.contains(load)) continue;
        Value* x = left->getArgOperand(1);
        const int side = load->getArgOperand(1) == x ? 0 : 1;
        const int channels = PixelLayout(unit.format(number(*load, 0))).channels;
        load->setArgOperand(1, x);
        if (number(*load, 3) != audit_channel)
            load->setArgOperand(3, Builder(load).getInt32(side * channels + number(*load, 3)));
        moves.in_pairs.insert(load);
    }
}

}  // namespace pixvet::lower
