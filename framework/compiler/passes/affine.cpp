#include "compiler/passes/affine.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>

namespace pixvet::lower {
namespace {

constexpr std::int64_t largest_constant = 1 << 20;

std::optional<std::int64_t> small_constant(const llvm::SCEV* expression) {
    const auto* constant = llvm::dyn_cast<llvm::SCEVConstant>(expression);
    if (constant == nullptr || constant->getAPInt().abs().ugt(largest_constant)) return std::nullopt;
    return constant->getAPInt().getSExtValue();
}

std::optional<Affine> if_small(std::optional<Affine> form) {
    return form && form->is_small() ? form : std::nullopt;
}

}  // namespace

/// A position is within 2^29 of 0, and a size at most 2^28.
bool Affine::is_small() const {
    std::int64_t factors = 0;
    for (const auto& [size, factor] : sizes) factors += std::abs(factor);
    return std::abs(slope) <= 1 && factors <= 3 && low >= -largest_constant && high <= largest_constant;
}

std::optional<Affine> operator+(Affine a, const Affine& b) {
    if (a.slope != 0 && b.slope != 0 && a.position != b.position) return std::nullopt;
    a.slope += b.slope;
    a.position = a.slope == 0 ? -1 : std::max(a.position, b.position);
    for (const auto& [size, factor] : b.sizes) {
        a.sizes[size] += factor;
        if (a.sizes[size] == 0) a.sizes.erase(size);
    }
    a.low += b.low;
    a.high += b.high;
    return a;
}

Affine operator*(Affine a, std::int64_t factor) {
    a.slope *= factor;
    for (auto& [size, own] : a.sizes) own *= factor;
    a.low *= factor;
    a.high *= factor;
    if (factor < 0) std::swap(a.low, a.high);
    return a;
}

std::optional<Affine> AffineForms::of(const Instruction& user, unsigned operand,
                                      std::vector<Affine>& naturals) {
    Value* value = user.getOperand(operand);
    if (!value->getType()->isIntegerTy()) return std::nullopt;
    return of(known_.evolution.getSCEV(value), user.getParent(), naturals);
}

std::optional<int> AffineForms::distance(Value* value, Value* origin) {
    llvm::ScalarEvolution& evolution = known_.evolution;
    return small_constant(evolution.getMinusSCEV(evolution.getSCEV(value), evolution.getSCEV(origin)));
}

std::optional<Affine> AffineForms::of_unknown(Value* value) const {
    if (const llvm::CallInst* position = as_call(value, marker::position))
        return Affine{.position = number(*position, 1), .slope = 1};
    unsigned lane = 0;
    if (auto* part = llvm::dyn_cast<llvm::ExtractElementInst>(value)) {
        const auto* index = llvm::dyn_cast<llvm::ConstantInt>(part->getIndexOperand());
        if (index == nullptr) return std::nullopt;
        lane = index->getZExtValue();
        value = part->getVectorOperand();
    }
    const auto* argument = llvm::dyn_cast<llvm::Argument>(value);
    if (argument == nullptr || !unit_.is_size(*argument)) return std::nullopt;
    return Affine{.sizes = {{{argument->getArgNo(), lane}, 1}}};
}

/// Each part is small, so none wraps at 32 bits or more.
std::optional<Affine> AffineForms::of(const llvm::SCEV* expression, const llvm::BasicBlock* at,
                                      std::vector<Affine>& naturals) {
    if (!expression->getType()->isIntegerTy(32) && !expression->getType()->isIntegerTy(64))
        return std::nullopt;
    if (const auto constant = small_constant(expression)) return Affine{.low = *constant, .high = *constant};
    if (const auto* unknown = llvm::dyn_cast<llvm::SCEVUnknown>(expression))
        return of_unknown(unknown->getValue());
    if (const auto* cast = llvm::dyn_cast<llvm::SCEVIntegralCastExpr>(expression)) {
        std::optional<Affine> form = of(cast->getOperand(), at, naturals);
        if (form && llvm::isa<llvm::SCEVZeroExtendExpr>(cast)) naturals.push_back(*form);
        return form;
    }
    if (const auto* sum = llvm::dyn_cast<llvm::SCEVAddExpr>(expression)) {
        std::optional<Affine> total = Affine{};
        for (const llvm::SCEV* term : sum->operands()) {
            const std::optional<Affine> form = of(term, at, naturals);
            total = total && form ? *total + *form : std::nullopt;
        }
        return if_small(total);
    }
    if (const auto* product = llvm::dyn_cast<llvm::SCEVMulExpr>(expression)) {
        const auto factor = small_constant(product->getOperand(0));
        const auto form =
            product->getNumOperands() == 2 ? of(product->getOperand(1), at, naturals) : std::nullopt;
        return factor && form ? if_small(*form * *factor) : std::nullopt;
    }
    const auto* counter = llvm::dyn_cast<llvm::SCEVAddRecExpr>(expression);
    if (counter == nullptr || !counter->isAffine()) return std::nullopt;
    const auto first = of(counter->getStart(), at, naturals);
    const auto step = small_constant(counter->getOperand(1));
    const llvm::Loop* loop = counter->getLoop();
    const auto steps = small_constant(known_.evolution.getConstantMaxBackedgeTakenCount(loop));
    if (!first || !step || !steps || *steps < 0) return std::nullopt;
    // The value that ends a loop at its top never gets into its body.
    const bool is_in_body =
        loop->getExitingBlock() == loop->getHeader() && at != loop->getHeader() && loop->contains(at);
    return if_small(*first + Affine{.high = *steps - (is_in_body && *steps > 0 ? 1 : 0)} * *step);
}

std::vector<std::pair<llvm::CallInst*, Step>> nearby(const Unit& unit, Function& function,
                                                     llvm::StringRef kind) {
    AffineForms forms(unit, function);
    std::vector<std::pair<llvm::CallInst*, Step>> found;
    for (llvm::CallInst* access : calls_to(function, kind)) {
        const std::optional<int> x = forms.distance(access->getArgOperand(1), x_of(function));
        const std::optional<int> y = forms.distance(access->getArgOperand(2), y_of(function));
        if (x && y) found.emplace_back(access, Step{*x, *y});
    }
    return found;
}

}  // namespace pixvet::lower
