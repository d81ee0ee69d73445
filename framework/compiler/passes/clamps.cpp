#include "compiler/passes/clamps.hpp"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>

#include <bit>
#include <map>

#include "compiler/passes/audit.hpp"

namespace pixvet::lower {
namespace {

/// The bytes from the start of each pointer's object.
class Offsets {
public:
    Value* of(Value* pointer, Instruction& user) {
        auto* made = llvm::dyn_cast<Instruction>(pointer);
        if (const auto known = known_.find(made); known != known_.end()) return known->second;
        Builder build(made != nullptr ? made : &user);
        Value* offset = build.getInt64(0);
        if (auto* choice = llvm::dyn_cast<llvm::PHINode>(pointer)) {
            llvm::PHINode* own = build.CreatePHI(build.getInt64Ty(), choice->getNumIncomingValues());
            offset = known_[made] = own;
            for (llvm::BasicBlock* from : choice->blocks())
                own->addIncoming(of(choice->getIncomingValueForBlock(from), *from->getTerminator()), from);
        } else if (auto* select = llvm::dyn_cast<llvm::SelectInst>(pointer)) {
            Value* if_true = of(select->getTrueValue(), *select);
            offset =
                build.CreateSelect(select->getCondition(), if_true, of(select->getFalseValue(), *select));
        } else if (auto* element = llvm::dyn_cast<llvm::GEPOperator>(pointer)) {
            Value* start = of(element->getPointerOperand(), *build.GetInsertPoint());
            offset = build.CreateAdd(
                start, llvm::emitGEPOffset(&build, user.getModule()->getDataLayout(), element, true));
        } else if (auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastOperator>(pointer)) {
            offset = of(cast->getPointerOperand(), user);
        } else if (!llvm::isa<llvm::Argument, llvm::AllocaInst, llvm::GlobalVariable>(pointer)) {
            give_up("it casts a pointer in a way that cannot be followed");
        }
        if (made != nullptr) known_[made] = offset;
        return offset;
    }

private:
    std::map<const Instruction*, Value*> known_;
};

Value* bytes_of(Unit& unit, Builder& build, Value* object, llvm::Align needed) {
    const llvm::DataLayout& layout = unit.module().getDataLayout();
    if (auto* array = llvm::dyn_cast<llvm::AllocaInst>(object)) {
        array->setAlignment(std::max(array->getAlign(), needed));
        return build.getInt32(layout.getTypeAllocSize(array->getAllocatedType()));
    }
    if (auto* table = llvm::dyn_cast<llvm::GlobalVariable>(object)) {
        table->setAlignment(std::max(table->getAlign().valueOrOne(), needed));
        return build.getInt32(layout.getTypeAllocSize(table->getValueType()));
    }
    auto* buffer = llvm::cast<llvm::Argument>(object);
    return unit.argument(*buffer->getParent(),
                         unit.signature().parameters[buffer->getArgNo()].name + "_bytes");
}

}  // namespace

Value* at_most(Builder& build, Value* value, Value* limit) {
    return call_built_in(build, build.getInt32Ty(), "min", {"uint", "uint"}, {value, limit});
}

void clamp_accesses(Unit& unit, Function& function) {
    Offsets offsets;
    for (Instruction* access : all_in(function)) {
        Value* pointer = llvm::getLoadStorePointerOperand(access);
        if (pointer == nullptr) continue;
        llvm::SmallVector<const Value*> objects;
        llvm::getUnderlyingObjects(pointer, objects, nullptr, 0);
        llvm::Type* type = llvm::getLoadStoreType(access);
        const unsigned bytes = type->getPrimitiveSizeInBits() / 8;
        if (objects.size() != 1) give_up("it chooses between buffers or arrays");
        if (!std::has_single_bit(bytes) || llvm::getLoadStoreAlignment(access) < bytes)
            give_up("it keeps a pointer or a packed value in memory");

        Value* offset = offsets.of(pointer, *access);
        Builder build(access);
        auto* object = const_cast<Value*>(objects[0]);
        const auto elements = [&](Value* count) { return build.CreateLShr(count, std::countr_zero(bytes)); };
        Value* last =
            build.CreateSub(elements(bytes_of(unit, build, object, llvm::Align(bytes))), build.getInt32(1));
        Value* wanted = elements(build.CreateTrunc(offset, build.getInt32Ty()));
        Value* index = at_most(build, wanted, last);
        audit_access(unit, build, build.CreateICmpNE(index, wanted));
        Value* place = build.CreateGEP(type, object, build.CreateZExt(index, build.getInt64Ty()));
        if (auto* store = llvm::dyn_cast<llvm::StoreInst>(access)) {
            build.CreateAlignedStore(store->getValueOperand(), place, llvm::Align(bytes));
            replace(*store, nullptr);
        } else {
            replace(*access, build.CreateAlignedLoad(type, place, llvm::Align(bytes)));
        }
    }
}

void clamp_divisors(Function& function) {
    for (llvm::BinaryOperator* division : all_in<llvm::BinaryOperator>(function)) {
        if (!division->isIntDivRem() || llvm::isSafeToSpeculativelyExecute(division)) continue;
        Builder build(division);
        Value* divisor = division->getOperand(1);
        auto* type = llvm::cast<llvm::IntegerType>(divisor->getType());
        Value* traps = build.CreateIsNull(divisor);
        if (division->getOpcode() == Instruction::SDiv || division->getOpcode() == Instruction::SRem)
            traps = build.CreateOr(
                traps, build.CreateAnd(build.CreateICmpEQ(divisor, llvm::Constant::getAllOnesValue(type)),
                                       build.CreateICmpEQ(division->getOperand(0),
                                                          llvm::ConstantInt::get(type, type->getSignBit()))));
        division->setOperand(1, build.CreateSelect(traps, llvm::ConstantInt::get(type, 1), divisor));
    }
}

}  // namespace pixvet::lower
