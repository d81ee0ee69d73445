#include "compiler/passes/interior.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/passes/images.hpp"
#include "compiler/passes/simplify.hpp"

namespace pixvet::lower {
namespace {

/// With the position at half of every size, and all of them huge. Never 0 if there is a position.
std::int64_t sign_in_the_middle(const Affine& form) {
    std::int64_t halves = form.slope;
    for (const auto& [size, factor] : form.sizes) halves += 2 * factor;
    return halves;
}

bool is_never_negative(const Affine& form) {
    std::int64_t least = form.low;
    for (const auto& [size, factor] : form.sizes) {
        if (factor < 0) return false;
        least += factor;
    }
    return form.slope == 0 && least >= 0;
}

/// A test against anything else may be about some part of the picture, all of which would take the slow way.
bool is_near_an_edge(const Affine& form) {
    const std::int64_t most = form.slope != 0 ? 1024 : 64;
    return form.low >= -most && form.high <= most;
}

bool steers_a_branch(const Value& condition) {
    return llvm::any_of(condition.users(), [](const llvm::User* user) {
        return llvm::isa<llvm::BranchInst>(user) ||
               (llvm::isa<llvm::SelectInst, llvm::BinaryOperator>(user) && user->getType()->isIntegerTy(1) &&
                steers_a_branch(*user));
    });
}

llvm::CallInst* mark(Builder& build, Value* value, int number) {
    return call(build, value->getType(), marker::position, {value, build.getInt32(number)});
}

Instruction* first_of_the_stores(Function& function) {
    const std::vector<llvm::CallInst*> stores = calls_to(function, marker::store);
    return stores.empty() ? static_cast<Instruction*>(&exit_of(function)) : stores[0];
}

/// A pixel that is not to be written gets the value that it has.
void store_always(const Unit& unit, Function& function) {
    for (llvm::CallInst* store : calls_to(function, marker::store)) {
        Builder build(first_of_the_stores(function));
        const PixelLayout layout(unit.format(number(*store, 0)));
        for (int channel = 0; channel < layout.channels; ++channel) {
            Value* old = call(build, build.getInt32Ty(), marker::load,
                              {store->getArgOperand(0), store->getArgOperand(1), store->getArgOperand(2),
                               build.getInt32(channel)});
            Builder last(store);
            store->setArgOperand(4 + channel, last.CreateSelect(store->getArgOperand(3),
                                                                store->getArgOperand(4 + channel), old));
        }
        store->setArgOperand(3, build.getTrue());
    }
}

}  // namespace

Interior::Interior(Unit& unit, const PixelFunction& pixel, unsigned unroll_limit, bool is_exterior)
    : unit_(unit), function_(unit.new_function("interior")) {
    constexpr int most_rounds = 12;
    Builder build(&function_.getEntryBlock());
    llvm::CallInst* x = mark(build, x_of(function_), 0);
    llvm::CallInst* y = mark(build, y_of(function_), 1);
    for (llvm::CallInst* position : {x, y})
        position->setMetadata(llvm::LLVMContext::MD_range,
                              llvm::MDBuilder(build.getContext())
                                  .createRange(llvm::APInt(32, 0), llvm::APInt(32, longest_lowered_side)));
    llvm::CallInst* body = call_pixel(build, *pixel.function, x, y);
    build.CreateRetVoid();
    inline_call(*body);
    simplify(function_);

    for (int round = 0; round < most_rounds; ++round) {
        if (decide_tests() || unroll(unroll_limit)) continue;
        if (!pixel.writes_own_pixel || is_exterior || !mark_computed_positions()) break;
    }
    if (is_exterior) require_no_computed_load();
    if (pixel.writes_own_pixel) {
        // A work-item beyond an output has no pixel of its own there.
        for (const llvm::CallInst* store : calls_to(function_, marker::store))
            for (const int axis : {0, 1})
                assume({*(last_pixel(number(*store, 0), axis) + Affine{.position = axis, .slope = -1})});
        store_always(unit, function_);
    }
    simplify(function_);
}

Affine Interior::last_pixel(int image, unsigned axis) const {
    const auto* size = llvm::cast<llvm::Argument>(unit_.size_of(function_, image));
    return {.sizes = {{{size->getArgNo(), axis}, 1}}, .low = -1, .high = -1};
}

bool Interior::unroll(unsigned limit) {
    const double before = function_.getInstructionCount();
    if (!unroll_loops(function_, limit)) return false;
    unrolled_share_ = 1 - (1 - unrolled_share_) * std::min(1.0, before / function_.getInstructionCount());
    return true;
}

bool Interior::decide_tests() {
    std::vector<std::pair<llvm::ICmpInst*, bool>> decided;
    {
        AffineForms forms(unit_, function_);
        for (llvm::ICmpInst* test : all_in<llvm::ICmpInst>(function_))
            if (const std::optional<bool> condition = outcome(forms, *test))
                decided.emplace_back(test, *condition);
    }
    if (decided.empty()) return false;
    require_new_facts();
    for (const auto& [test, condition] : decided)
        replace(*test, llvm::ConstantInt::getBool(test->getType(), condition));
    simplify(function_);
    return true;
}

std::optional<bool> Interior::outcome(AffineForms& forms, llvm::ICmpInst& test) {
    std::vector<Affine> naturals;
    const std::optional<Affine> a = forms.of(test, 0, naturals);
    const std::optional<Affine> b = a ? forms.of(test, 1, naturals) : std::nullopt;
    if (!b || !is_near_an_edge(*a) || !is_near_an_edge(*b)) return std::nullopt;
    const std::optional<Affine> difference = *a + *b * -1;
    if (!difference || std::abs(difference->slope) != 1) return std::nullopt;
    if (test.isUnsigned()) naturals.insert(naturals.end(), {*a, *b});

    const int sign = sign_in_the_middle(*difference) > 0 ? 1 : -1;
    const auto holds_for = [&](int value) {
        return llvm::ICmpInst::compare(llvm::APInt(32, value, true), llvm::APInt(32, 0),
                                       test.getSignedPredicate());
    };
    const int gap = holds_for(0) == holds_for(sign) ? 0 : 1;
    naturals.push_back(*(*difference * sign + Affine{.low = -gap, .high = -gap}));
    return assume(naturals) ? std::optional(holds_for(sign)) : std::nullopt;
}

/// All of them or none.
bool Interior::assume(const std::vector<Affine>& naturals) {
    if (!llvm::all_of(naturals, [](const Affine& form) {
            return is_never_negative(form) ||
                   (form.is_small() && form.slope != 0 && sign_in_the_middle(form) > 0);
        }))
        return false;
    for (const Affine& form : naturals) {
        if (form.slope == 0) continue;
        std::int64_t& least =
            facts_.try_emplace({form.position, form.slope, form.sizes}, form.low).first->second;
        least = std::min(least, form.low);
    }
    return true;
}

/// Only where that saves a branch, or a CPU's gather. The function goes on after a false assumption, and so
/// must have no loop.
bool Interior::mark_computed_positions() {
    using namespace llvm::PatternMatch;  // NOLINT(google-build-using-namespace)
    llvm::SetVector<Instruction*> found;
    {
        AffineForms forms(unit_, function_);
        if (!forms.analyses().loops.empty()) return false;
        std::vector<Affine> ignored;
        const ValueSet varying = varying_values(function_, {});
        for (llvm::ICmpInst* test : all_in<llvm::ICmpInst>(function_)) {
            for (const int side : {0, 1}) {
                const std::optional<Affine> limit = forms.of(*test, 1 - side, ignored);
                Value* value = test->getOperand(side);
                if (Value* unclamped = nullptr;
                    !steers_a_branch(*test) && match(value, m_c_SMax(m_Value(unclamped), m_Zero())))
                    value = unclamped;
                if (!limit || limit->slope != 0 || limit->sizes.size() != 1 ||
                    (!steers_a_branch(*test) && (unit_.is_for_gpu() || !has_unit_stride(value, varying))) ||
                    forms.of(*test, side, ignored))
                    continue;
                for (Value* rest = nullptr; match(value, m_c_Add(m_Value(rest), m_ConstantInt()));)
                    value = rest;
                auto* position = llvm::dyn_cast<Instruction>(value);
                if (position != nullptr && position->getType()->isIntegerTy(32) &&
                    !llvm::isa<llvm::PHINode>(position) && as_call(position, marker::position) == nullptr &&
                    forms.analyses().dominators.dominates(position, first_of_the_stores(function_)))
                    found.insert(position);
            }
        }
    }
    for (Instruction* position : found) {
        Builder build(position->getNextNode());
        llvm::CallInst* marked = mark(build, position, positions_++);
        position->replaceUsesWithIf(marked, [&](const llvm::Use& use) { return use.getUser() != marked; });
    }
    return !found.empty();
}

void Interior::require_new_facts() {
    for (llvm::CallInst* marked : calls_to(function_, marker::position)) {
        const int position = number(*marked, 1);
        const auto has_fact = [&](int slope) {
            return llvm::any_of(facts_, [&](const auto& fact) {
                return std::get<0>(fact.first) == position && std::get<1>(fact.first) == slope;
            });
        };
        if (position < 2 || (!has_fact(1) && !has_fact(-1))) continue;
        for (const int slope : {1, -1})  // so that no form wraps
            if (!has_fact(slope)) facts_[{position, slope, {}}] = longest_lowered_side;

        Builder build(first_of_the_stores(function_));
        for (const auto& [fact, constant] : facts_) {
            const auto& [subject, slope, sizes] = fact;
            if (subject != position || (required_.contains(fact) && required_[fact] == constant)) continue;
            required_[fact] = constant;
            Value* rest = build.getInt32(constant);
            for (const auto& [size, factor] : sizes) {
                Value* side = function_.getArg(size.first);
                if (side->getType()->isVectorTy()) side = build.CreateExtractElement(side, size.second);
                rest = build.CreateAdd(rest, build.CreateMul(side, build.getInt32(factor)));
            }
            Value* value = marked->getArgOperand(0);
            call(build, build.getVoidTy(), marker::require,
                 {slope > 0 ? build.CreateICmpSGE(value, build.CreateNeg(rest))
                            : build.CreateICmpSLE(value, rest)});
        }
    }
}

void Interior::require_no_computed_load() {
    std::vector<llvm::CallInst*> computed = calls_to(function_, marker::load);
    {
        AffineForms forms(unit_, function_);
        std::vector<Affine> ignored;
        std::erase_if(computed, [&](const llvm::CallInst* load) {
            return forms.of(*load, 1, ignored) && forms.of(*load, 2, ignored);
        });
    }
    Builder build(&function_.getEntryBlock().front());
    Value* has_read_none = build.CreateAlloca(build.getInt1Ty());
    build.CreateStore(build.getTrue(), has_read_none);
    for (llvm::CallInst* load : computed) {
        Builder(load).CreateStore(build.getFalse(), has_read_none);
        replace(*load, build.getInt32(0));
    }
    build.SetInsertPoint(first_of_the_stores(function_));
    call(build, build.getVoidTy(), marker::require, {build.CreateLoad(build.getInt1Ty(), has_read_none)});
}

bool Interior::always_declines() const {
    return llvm::any_of(calls_to(function_, marker::require), [](const llvm::CallInst* requirement) {
        return requirement->getArgOperand(0) == llvm::ConstantInt::getFalse(requirement->getContext());
    });
}

Interior::RowFacts Interior::row_facts() {
    RowFacts facts;
    AffineForms forms(unit_, function_);
    const auto goes_with_x = [](const std::optional<Affine>& form) {
        return form && form->position == 0 && form->slope == 1;
    };
    for (llvm::ICmpInst* test : all_in<llvm::ICmpInst>(function_)) {
        std::vector<Affine> naturals;
        if (!test->isUnsigned() && goes_with_x(forms.of(*test, 0, naturals)) &&
            goes_with_x(forms.of(*test, 1, naturals)) && assume(naturals))
            facts.same_outcome.insert(test);
    }
    for (llvm::CallInst* load : calls_to(function_, marker::load)) {
        std::vector<Affine> naturals;
        const std::optional<Affine> x = forms.of(*load, 1, naturals);
        if (!goes_with_x(x) || !is_near_an_edge(*x)) continue;
        naturals.insert(naturals.end(), {*x, *(last_pixel(number(*load, 0), 0) + *x * -1)});
        if (assume(naturals)) facts.side_by_side.insert(load);
    }
    return facts;
}

std::vector<Bound> Interior::finish() {
    for (llvm::CallInst* marked : calls_to(function_, marker::position))
        replace(*marked, marked->getArgOperand(0));
    std::vector<Bound> bounds;
    for (const auto& [fact, constant] : facts_) {
        const auto& [axis, slope, sizes] = fact;
        if (axis >= 2) continue;
        Bound& bound = bounds.emplace_back(Bound{axis, slope < 0, slope < 0 ? constant + 1 : -constant});
        for (const auto& [size, factor] : sizes)
            bound.terms.push_back({unit_.signature().parameters[size.first].name,
                                   static_cast<int>(size.second), -slope * factor});
    }
    return bounds;
}

}  // namespace pixvet::lower
