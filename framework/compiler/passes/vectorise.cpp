#include "compiler/passes/vectorise.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include <numeric>

#include "compiler/passes/built_ins.hpp"
#include "compiler/passes/geometric.hpp"
#include "compiler/passes/interleaved.hpp"

namespace pixvet::lower {
namespace {

bool is_boolean(const Value* value) {
    return value->getType()->isIntegerTy(1);
}

bool has_vector_form(const Value* value) {
    const llvm::Type* type = value->getType();
    return type->isVoidTy() || type->isFloatTy() || type->isDoubleTy() ||
           (type->isIntegerTy() && llvm::is_contained({1U, 8U, 16U, 32U, 64U}, type->getIntegerBitWidth()));
}

/// One value fills it.
Value* make_vector(Builder& build, const Lanes& values, unsigned lanes) {
    llvm::Type* type = llvm::FixedVectorType::get(values[0]->getType(), lanes);
    return call(build, type, (vector_maker + type_name(type) + "." + llvm::Twine(values.size())).str(),
                values);
}

/// The scalar instructions stay, and do the first lane. Most end up unused.
class Vectoriser {
public:
    Vectoriser(Function& function, ValueSet same, const RowAccesses& rows, unsigned lanes, int vectors)
        : function_(function), rows_(rows), lanes_(lanes), vectors_(vectors), build_(function.getContext()) {
        ValueSet accesses;
        for (const auto& [access, row] : rows) {
            accesses.insert(access);
            same.insert(row.pixel.is_moved);
        }
        varying_ = varying_values(function, same, accesses);
    }

    void vectorise() {
        std::vector<Instruction*> order;
        for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<Function*>(&function_))
            for (Instruction& instruction : *block)
                if (varying_.contains(&instruction)) order.push_back(&instruction);

        build_.SetInsertPoint(&function_.getEntryBlock().front());
        for (vector_ = 0; vector_ < vectors_; ++vector_)
            wide_[{x_of(function_), vector_}] =
                build_.CreateAdd(vector_of({x_of(function_)}), lane_numbers<std::uint32_t>());
        for (Instruction* instruction : order) {
            build_.SetInsertPoint(instruction);
            for (vector_ = 0; vector_ < vectors_; ++vector_)
                wide_[{instruction, vector_}] = wide_form(*instruction);
        }
        vector_ = 0;
        for (Instruction* instruction : order) {
            if (auto* phi = llvm::dyn_cast<llvm::PHINode>(instruction)) {
                for (llvm::BasicBlock* from : phi->blocks()) {
                    build_.SetInsertPoint(from->getTerminator());
                    llvm::cast<llvm::PHINode>(wide(phi))->addIncoming(
                        wide(phi->getIncomingValueForBlock(from)), from);
                }
            }
        }
        for (Instruction* instruction : order)
            if (instruction->getType()->isVoidTy()) instruction->eraseFromParent();
    }

private:
    llvm::Type* wide_type(llvm::Type* type) {
        return llvm::FixedVectorType::get(type->isIntegerTy(1) ? build_.getInt32Ty() : type, lanes_);
    }

    template <class Integer>
    Value* lane_numbers() {
        std::vector<Integer> numbers(lanes_);
        std::iota(numbers.begin(), numbers.end(), vector_ * lanes_);
        return llvm::ConstantDataVector::get(function_.getContext(), numbers);
    }

    Value* vector_of(const Lanes& values) { return make_vector(build_, values, lanes_); }

    Value* wide(Value* value) {
        if (varying_.contains(value)) return wide_.at({value, vector_});
        if (llvm::isa<llvm::PoisonValue>(value)) value = llvm::Constant::getNullValue(value->getType());
        if (is_boolean(value)) value = build_.CreateSExt(value, build_.getInt32Ty());
        auto* constant = llvm::dyn_cast<llvm::Constant>(value);
        return constant != nullptr
                   ? llvm::ConstantVector::getSplat(llvm::ElementCount::getFixed(lanes_), constant)
                   : vector_of({value});
    }

    Value* compare(llvm::CmpInst::Predicate predicate, Value* a, Value* b) {
        return build_.CreateSExt(build_.CreateCmp(predicate, a, b), wide_type(build_.getInt32Ty()));
    }

    Value* select(Value* mask, Value* if_true, Value* if_false) {
        llvm::Type* type = if_true->getType();
        llvm::Type* mask_type = wide_type(build_.getIntNTy(type->getScalarSizeInBits()));
        return call_built_in(build_, type, "select",
                             {type_name(type), type_name(type), type_name(mask_type, true)},
                             {if_false, if_true, build_.CreateSExtOrTrunc(mask, mask_type)});
    }

    Value* cast(llvm::CastInst& scalar) {
        Value* from = wide(scalar.getOperand(0));
        llvm::Type* type = wide_type(scalar.getType());
        const auto low_bit = [&] {
            return build_.CreateAnd(from, llvm::ConstantInt::get(from->getType(), 1));
        };
        if (is_boolean(&scalar))
            return compare(llvm::CmpInst::ICMP_NE, low_bit(), llvm::Constant::getNullValue(from->getType()));
        // A float that is too large then wraps, as it does in a CPU's scalar code.
        if (llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(scalar) && type->getScalarSizeInBits() < 32)
            return build_.CreateTrunc(build_.CreateFPToSI(from, wide_type(build_.getInt32Ty())), type);
        if (!is_boolean(scalar.getOperand(0))) return build_.CreateCast(scalar.getOpcode(), from, type);
        if (llvm::isa<llvm::ZExtInst, llvm::UIToFPInst>(scalar)) from = low_bit();
        return type->isIntOrIntVectorTy() ? build_.CreateSExtOrTrunc(from, type)
                                          : build_.CreateSIToFP(from, type);
    }

    /// One instruction of a CPU, where fmin and fmax take three.
    Value* bounded(llvm::IntrinsicInst& scalar) {
        const bool is_least = scalar.getIntrinsicID() == llvm::Intrinsic::minnum;
        const auto* limit = llvm::dyn_cast<llvm::ConstantFP>(scalar.getArgOperand(1));
        if ((!is_least && scalar.getIntrinsicID() != llvm::Intrinsic::maxnum) || limit == nullptr ||
            limit->isNaN())
            return nullptr;
        Value* a = wide(scalar.getArgOperand(0));
        Value* b = wide(scalar.getArgOperand(1));
        return select(compare(is_least ? llvm::CmpInst::FCMP_OLT : llvm::CmpInst::FCMP_OGT, a, b), a, b);
    }

    /// Whether all of a boolean's lanes are true, or else any.
    Value* reduced(Value* boolean, bool is_all) {
        const Instruction::BinaryOps operation = is_all ? Instruction::And : Instruction::Or;
        llvm::Type* bytes = wide_type(build_.getInt8Ty());
        const Lanes halves = lanes_of(
            build_, build_.CreateBitCast(build_.CreateTrunc(wide(boolean), bytes),
                                         llvm::FixedVectorType::get(build_.getInt64Ty(), lanes_ / 8)));
        Value* both = build_.CreateBinOp(operation, halves.front(), halves.back());
        return is_all ? build_.CreateICmpEQ(both, build_.getInt64(-1)) : build_.CreateIsNotNull(both);
    }

    /// x times a long that is the same for the row. Few CPUs multiply vectors of those.
    Value* stepped_product(Instruction& scalar) {
        using namespace llvm::PatternMatch;  // NOLINT(google-build-using-namespace)
        Value* factor = nullptr;
        if (!scalar.getType()->isIntegerTy(64) ||
            !match(&scalar, m_c_Mul(m_SExt(m_Specific(x_of(function_))), m_Value(factor))) ||
            varying_.contains(factor))
            return nullptr;
        Value* steps = build_.CreateMul(wide(factor), lane_numbers<std::uint64_t>());
        return build_.CreateAdd(vector_of({build_.Insert(scalar.clone())}), steps);
    }

    /// The table's 256 bytes are four vectors, and one instruction picks from two.
    Value* permuted(const RowAccess& table) {
        llvm::Type* type = wide_type(build_.getInt32Ty());
        const auto all = [&](int value) { return llvm::ConstantInt::get(type, value); };
        Value* entry = wide(table.entry);
        Value* word = build_.CreateLShr(entry, all(2));
        const auto part = [&](int i) {
            return build_.CreateAlignedLoad(type, build_.CreateConstGEP1_64(type, table.pixel.pointer, i),
                                            llvm::Align(4));
        };
        const auto half = [&](int first) {
            return call_built_in(build_, type, "shuffle2", {"uint16", "uint16", "uint16"},
                                 {part(first), part(first + 1), word});
        };
        const Lanes halves{half(0), half(2)};
        Value* own = select(compare(llvm::CmpInst::ICMP_SGT, entry, all(127)), halves[1], halves[0]);
        Value* shift = build_.CreateAnd(build_.CreateShl(entry, all(3)), all(24));
        return build_.CreateTrunc(build_.CreateLShr(own, shift), wide_type(build_.getInt8Ty()));
    }

    Value* call_form(llvm::CallInst& scalar) {
        if (as_call(&scalar, marker::require) != nullptr || as_call(&scalar, marker::audit) != nullptr)
            return call(build_, build_.getVoidTy(), scalar.getCalledOperand()->getName(),
                        {reduced(scalar.getArgOperand(0), true)});
        if (as_call(&scalar, marker::any) != nullptr) {
            scalar.setArgOperand(0, reduced(scalar.getArgOperand(0), false));
            return nullptr;
        }
        auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&scalar);
        if (Value* value = intrinsic != nullptr && scalar.arg_size() == 2 ? bounded(*intrinsic) : nullptr)
            return value;
        if (!has_trusted_vector_form(scalar)) return call_in_each_lane(scalar);
        Lanes arguments;
        for (Value* argument : scalar.args()) arguments.push_back(wide(argument));
        return call_on_vectors(build_, scalar, arguments);
    }

    Value* call_in_each_lane(const llvm::CallInst& scalar) {
        Lanes results;
        for (unsigned lane = 0; lane < lanes_; ++lane) {
            Lanes arguments(scalar.arg_begin(), scalar.arg_end());
            for (Value*& argument : arguments)
                if (varying_.contains(argument)) argument = build_.CreateExtractElement(wide(argument), lane);
            results.push_back(build_.CreateCall(scalar.getCalledFunction(), arguments));
        }
        return vector_of(results);
    }

    /// Only the last index of the innermost address may vary.
    Value* address_for(Value* pointer, unsigned lane) {
        if (!varying_.contains(pointer)) return pointer;
        auto* element = llvm::cast<llvm::GetElementPtrInst>(pointer);
        Value* index = element->getOperand(1);
        if (varying_.contains(index))
            index = build_.CreateZExt(
                build_.CreateExtractElement(wide(llvm::cast<llvm::ZExtInst>(index)->getOperand(0)), lane),
                index->getType());
        return build_.CreateGEP(element->getSourceElementType(),
                                address_for(element->getPointerOperand(), lane), index);
    }

    Value* gather(llvm::LoadInst& scalar) {
        Lanes values;
        for (unsigned i = 0; i < lanes_; ++i)
            values.push_back(build_.CreateAlignedLoad(
                scalar.getType(), address_for(scalar.getPointerOperand(), i), scalar.getAlign()));
        return vector_of(values);
    }

    RowAccess own_part(RowAccess row) {
        const int place = row.is_reversed ? vectors_ - 1 - vector_ : vector_;
        if (place == 0) return row;
        Value*& pointer = advanced_[{row.pixel.pointer, place}];
        if (pointer == nullptr)
            pointer = build_.CreateConstGEP1_64(build_.getInt8Ty(), row.pixel.pointer,
                                                std::int64_t{place} * lanes_ * row.pixel_bytes);
        row.pixel.pointer = pointer;
        return row;
    }

    Value* wide_form(Instruction& scalar) {
        const auto operand = [&](unsigned i) { return wide(scalar.getOperand(i)); };
        const auto row = rows_.find(&scalar);
        if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&scalar))
            return row == rows_.end()             ? gather(*load)
                   : row->second.entry != nullptr ? permuted(row->second)
                                                  : runs_[vector_].load(*load, own_part(row->second));
        if (Value* product = stepped_product(scalar)) return product;
        if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&scalar))
            runs_[vector_].store(*store, own_part(rows_.at(store)), wide(store->getValueOperand()));
        if (llvm::isa<llvm::StoreInst, llvm::GetElementPtrInst>(scalar)) return nullptr;
        if (llvm::isa<llvm::PHINode>(scalar)) return build_.CreatePHI(wide_type(scalar.getType()), 2);
        if (auto* made = llvm::dyn_cast<llvm::CallInst>(&scalar)) return call_form(*made);
        if (auto* conversion = llvm::dyn_cast<llvm::CastInst>(&scalar)) return cast(*conversion);
        if (auto* test = llvm::dyn_cast<llvm::CmpInst>(&scalar)) {
            Value* left = operand(0);
            return compare(test->getPredicate(), left, operand(1));
        }
        if (llvm::isa<llvm::FreezeInst>(scalar)) return operand(0);
        Lanes operands;
        const bool is_select = llvm::isa<llvm::SelectInst>(scalar);
        const bool is_same_choice = is_select && !varying_.contains(scalar.getOperand(0));
        for (unsigned i = 0; i < scalar.getNumOperands(); ++i)
            operands.push_back(i == 0 && is_same_choice ? scalar.getOperand(0) : operand(i));
        if (is_same_choice) return build_.CreateSelect(operands[0], operands[1], operands[2]);
        return is_select ? select(operands[0], operands[1], operands[2])
                         : build_.CreateNAryOp(scalar.getOpcode(), operands);
    }

    Function& function_;
    const RowAccesses& rows_;
    unsigned lanes_;
    int vectors_;
    Builder build_;
    ValueSet varying_;
    int vector_ = 0;  // the one that is being made
    std::map<std::pair<const Value*, int>, Value*> wide_;
    std::map<std::pair<const Value*, int>, Value*> advanced_;  // the words of a pixel share its pointer
    std::vector<InterleavedAccesses> runs_ = std::vector(vectors_, InterleavedAccesses(build_, lanes_));
};

}  // namespace

bool can_vectorise(Function& function, const ValueSet& same) {
    return llvm::all_of(varying_values(function, same), [](const Value* value) {
        const auto* instruction = llvm::dyn_cast<Instruction>(value);
        if (instruction == nullptr || llvm::isa<llvm::GetElementPtrInst, llvm::LoadInst>(value)) return true;
        if (llvm::isa<llvm::StoreInst, llvm::MemIntrinsic>(value) ||
            (instruction->isBinaryOp() && is_boolean(value) && !instruction->isBitwiseLogicOp()))
            return false;
        const auto* made = llvm::dyn_cast<llvm::CallInst>(value);
        return has_vector_form(value) &&
               llvm::all_of(made != nullptr ? made->args() : instruction->operands(), has_vector_form);
    });
}

void vectorise(Function& function, const ValueSet& same, const RowAccesses& rows, unsigned lanes,
               int vectors) {
    Vectoriser(function, same, rows, lanes, vectors).vectorise();
}

void round_scalars_as_vectors(Function& function) {
    constexpr unsigned lanes = 4;
    for (llvm::CallInst* scalar : all_in<llvm::CallInst>(function)) {
        if (!is_transcendental(*scalar)) continue;
        Builder build(scalar);
        Lanes arguments;
        for (Value* argument : scalar->args()) arguments.push_back(make_vector(build, {argument}, lanes));
        replace(*scalar, build.CreateExtractElement(call_on_vectors(build, *scalar, arguments), 0UL));
    }
}

}  // namespace pixvet::lower
