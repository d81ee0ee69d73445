#include "compiler/passes/narrow.hpp"

#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

namespace pixvet::lower {
namespace {

using namespace llvm::PatternMatch;  // NOLINT(google-build-using-namespace)

struct Choice {
    Value* test = nullptr;
    Value* if_true = nullptr;
    Value* if_false = nullptr;
};

/// A select, or what Clang makes of ?: on vectors: the bits of each float, masked. A zero leaves no term.
std::optional<Choice> choice_of(Value* value) {
    Choice choice;
    if (match(value, m_Select(m_Value(choice.test), m_Value(choice.if_true), m_Value(choice.if_false))))
        return choice;
    std::array<Value*, 2> terms{};
    if (!match(value, m_BitCast(m_Or(m_Value(terms[0]), m_Value(terms[1])))) &&
        !match(value, m_BitCast(m_Value(terms[0]))))
        return std::nullopt;
    for (Value* term : terms) {
        if (term == nullptr) continue;
        Value* bits = nullptr;
        Value* test = nullptr;
        const bool is_true = match(term, m_c_And(m_Value(bits), m_SExt(m_Value(test))));
        if ((!is_true && !match(term, m_c_And(m_Value(bits), m_Not(m_SExt(m_Value(test)))))) ||
            !test->getType()->isIntegerTy(1) || (choice.test != nullptr && choice.test != test))
            return std::nullopt;
        choice.test = test;
        Value*& arm = is_true ? choice.if_true : choice.if_false;
        if (arm != nullptr) return std::nullopt;
        if (auto* constant = llvm::dyn_cast<llvm::Constant>(bits))
            arm = llvm::ConstantExpr::getBitCast(constant, value->getType());
        else if (!match(bits, m_BitCast(m_Value(arm))) || !arm->getType()->isFloatTy())
            return std::nullopt;
    }
    for (Value** arm : {&choice.if_true, &choice.if_false})
        if (*arm == nullptr) *arm = llvm::Constant::getNullValue(value->getType());
    return choice;
}

class Narrower {
public:
    Narrower(llvm::CallInst& encode, const ValueSet& varying)
        : build_(&encode), varying_(varying), bits_(number(encode, 1)), white_((1 << bits_) - 1) {}

    /// Null if it takes floats.
    Value* code_of(Value* channel) {
        if (!varying_.contains(channel))
            return call(build_, build_.getInt32Ty(), marker::encode, {channel, build_.getInt32(bits_)});
        if (const std::optional<Choice> choice = choice_of(channel); choice && steps_-- > 0) {
            Value* if_true = code_of(choice->if_true);
            Value* if_false = if_true != nullptr ? code_of(choice->if_false) : nullptr;
            return if_false != nullptr ? build_.CreateSelect(choice->test, if_true, if_false) : nullptr;
        }
        const std::optional<Whole> found = whole(channel);
        if (!found) return nullptr;
        Value* code = found->low < 0 ? extreme("max", found->value, build_.getInt32(0)) : found->value;
        return found->high > 1 ? extreme("min", code, build_.getInt32(white_)) : code;
    }

private:
    /// A float times white, which is from `low` to `high` times white.
    struct Whole {
        Value* value = nullptr;
        int low = 0;
        int high = 1;
    };

    Value* extreme(const char* name, Value* a, Value* b) {
        return call_built_in(build_, build_.getInt32Ty(), name, {"int", "int"}, {a, b});
    }

    std::optional<Whole> whole(Value* value) {
        if (const llvm::CallInst* decode = as_call(value, marker::decode))
            return number(*decode, 1) == bits_ ? std::optional(Whole{decode->getArgOperand(0)})
                                               : std::nullopt;
        if (match(value, m_AnyZeroFP())) return Whole{build_.getInt32(0), 0, 0};
        if (match(value, m_FPOne())) return Whole{build_.getInt32(white_), 1, 1};
        if (steps_-- <= 0) return std::nullopt;
        Value* left = nullptr;
        if (match(value, m_FAbs(m_Value(left)))) {
            const std::optional<Whole> a = whole(left);
            if (!a) return std::nullopt;
            return Whole{extreme("max", a->value, build_.CreateNeg(a->value)), 0, std::max(-a->low, a->high)};
        }
        const bool is_sum = match(value, m_FAdd(m_Value(), m_Value()));
        const bool is_difference = match(value, m_FSub(m_Value(), m_Value()));
        const bool is_least = match(value, m_FMin(m_Value(), m_Value()));
        if (!is_sum && !is_difference && !is_least && !match(value, m_FMax(m_Value(), m_Value())))
            return std::nullopt;
        const std::optional<Whole> a = whole(llvm::cast<Instruction>(value)->getOperand(0));
        const std::optional<Whole> b =
            a ? whole(llvm::cast<Instruction>(value)->getOperand(1)) : std::nullopt;
        if (!b) return std::nullopt;
        if (is_sum) return Whole{build_.CreateAdd(a->value, b->value), a->low + b->low, a->high + b->high};
        if (is_difference)
            return Whole{build_.CreateSub(a->value, b->value), a->low - b->high, a->high - b->low};
        return Whole{extreme(is_least ? "min" : "max", a->value, b->value), std::min(a->low, b->low),
                     std::max(a->high, b->high)};
    }

    Builder build_;
    const ValueSet& varying_;
    int bits_;
    int white_;
    /// Six sums of up to 7 times white, and their terms, are off by under 0.2 of a 16-bit code value in all.
    int steps_ = 6;
};

}  // namespace

void narrow(Function& function, const ValueSet& varying) {
    llvm::SmallVector<llvm::WeakTrackingVH> unused;
    for (llvm::CallInst* encode : calls_to(function, marker::encode)) {
        if (!varying.contains(encode)) continue;
        Value* code = Narrower(*encode, varying).code_of(encode->getArgOperand(0));
        if (code == nullptr) continue;
        encode->replaceAllUsesWith(code);
        unused.emplace_back(encode);
    }
    llvm::RecursivelyDeleteTriviallyDeadInstructionsPermissive(unused);
}

}  // namespace pixvet::lower
