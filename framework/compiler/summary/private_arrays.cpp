#include "compiler/summary/private_arrays.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>

#include "compiler/summary/prepare.hpp"

namespace pixvet {
namespace {

constexpr int most_cells = 64;

llvm::Type* cell_of(llvm::Type* type) {
    while (type->isArrayTy()) type = type->getArrayElementType();
    return type->getScalarType();
}

bool clears(const llvm::User& user, const llvm::AllocaInst& variable, std::uint64_t bytes) {
    const auto* fill = llvm::dyn_cast<llvm::MemSetInst>(&user);
    if (fill == nullptr || fill->getRawDest() != &variable) return false;
    const auto* length = llvm::dyn_cast<llvm::ConstantInt>(fill->getLength());
    const auto* value = llvm::dyn_cast<llvm::ConstantInt>(fill->getValue());
    return length != nullptr && length->equalsInt(bytes) && value != nullptr && value->isZero();
}

}  // namespace

void PrivateArrays::declare(const llvm::AllocaInst& variable, const std::vector<const llvm::User*>& writers) {
    Array array{cell_of(variable.getAllocatedType())};
    if (variable.isArrayAllocation() || (!array.cell->isIntegerTy() && !array.cell->isPointerTy())) return;
    const std::uint64_t bytes = layout_.getTypeAllocSize(variable.getAllocatedType());
    array.cell_bytes = static_cast<std::int64_t>(layout_.getTypeAllocSize(array.cell));
    if (bytes == 0 || bytes / array.cell_bytes > most_cells) return;
    array.cells = static_cast<int>(bytes / array.cell_bytes);
    for (const llvm::User* writer : writers) {
        const auto* store = llvm::dyn_cast<llvm::StoreInst>(writer);
        const bool is_plain = store != nullptr &&
                              store->getValueOperand()->getType()->getScalarType() == array.cell &&
                              store->getAlign() >= array.cell_bytes &&
                              llvm::getUnderlyingObject(store->getValueOperand(), 0) != &variable;
        if (!is_plain && writer != initialiser_of(variable) && !clears(*writer, variable, bytes)) return;
        array.writers.push_back(llvm::cast<llvm::Instruction>(writer));
    }
    const std::vector<Type> types =
        array.cell->isPointerTy()
            ? std::vector{int32, int64}
            : std::vector{Type{static_cast<std::uint8_t>(array.cell->getIntegerBitWidth())}};
    array.lanes = static_cast<int>(types.size());
    for (int cell = 0; cell < array.cells; ++cell) {
        for (const Type type : types) array.state.push_back(build_.integer(0, type));
        array.state.push_back(build_.boolean(false));
    }
    arrays_.emplace_back(&variable, std::move(array));
}

PrivateArrays::Array* PrivateArrays::array_at(const llvm::Value* pointer) {
    for (auto& [variable, array] : arrays_)
        if (variable == llvm::getUnderlyingObject(pointer, 0)) return &array;
    return nullptr;
}

void PrivateArrays::set(Array& array, int cell, const Lanes& value, TermId condition) {
    const std::span state =
        std::span(array.state).subspan(static_cast<std::size_t>(cell) * (array.lanes + 1), array.lanes + 1);
    for (int lane = 0; lane < array.lanes; ++lane)
        state[lane] = build_.constant(state.back()) == 0 ? value[lane]
                                                         : build_.select(condition, value[lane], state[lane]);
    state.back() = build_.either(state.back(), condition);
}

void PrivateArrays::store(const llvm::StoreInst& store, TermId offset, const Lanes& value, TermId condition) {
    Array* array = array_at(store.getPointerOperand());
    if (array == nullptr) return;
    const int count = static_cast<int>(value.size()) / array->lanes;
    for (int cell = 0; cell + count <= array->cells; ++cell) {
        const TermId is_here = build_.both(condition, build_.equals(offset, cell * array->cell_bytes));
        for (int i = 0; i < count && build_.constant(is_here) != 0; ++i)
            set(*array, cell + i, count == 1 ? value : Lanes{value[i]}, is_here);
    }
}

void PrivateArrays::initialise(const llvm::MemIntrinsic& block, TermId condition) {
    Array* array = array_at(block.getRawDest());
    if (array == nullptr) return;
    const auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(&block);
    for (int cell = 0; cell < array->cells; ++cell) {
        const llvm::Constant* held = llvm::Constant::getNullValue(array->cell);
        if (copy != nullptr)
            held = llvm::ConstantFoldLoadFromConstPtr(llvm::cast<llvm::Constant>(copy->getRawSource()),
                                                      array->cell, llvm::APInt(64, cell * array->cell_bytes),
                                                      layout_);
        TermId& is_set = array->state[static_cast<std::size_t>(cell) * (array->lanes + 1) + array->lanes];
        if (const auto* number = llvm::dyn_cast_or_null<llvm::ConstantInt>(held))
            set(*array, cell, {build_.integer(number->getSExtValue(), build_.type(array->state[0]))},
                condition);
        else
            is_set = build_.both(is_set, build_.negation(condition));
    }
}

Lanes PrivateArrays::load(const llvm::LoadInst& load, TermId offset, const Lanes& otherwise) {
    const Array* array = array_at(load.getPointerOperand());
    if (array == nullptr || load.getType()->getScalarType() != array->cell) return otherwise;
    const int starts = array->cells - static_cast<int>(otherwise.size()) / array->lanes + 1;
    if (starts < 1) return otherwise;
    const TermId is_aligned =
        build_.equals(build_.make(Op::urem, offset, build_.integer(array->cell_bytes, int64)), 0);
    const TermId is_inside =
        build_.negation(build_.outside(offset, build_.integer(starts * array->cell_bytes, int64)));
    Lanes value;
    for (const TermId unknown : otherwise) {
        const int index = static_cast<int>(value.size());
        TermId chosen = no_term;
        for (int cell = starts - 1; cell >= 0; --cell) {
            const std::size_t first =
                static_cast<std::size_t>(cell + index / array->lanes) * (array->lanes + 1);
            const TermId held = build_.select(array->state[first + array->lanes],
                                              array->state[first + index % array->lanes], unknown);
            chosen = chosen == no_term
                         ? held
                         : build_.select(build_.equals(offset, cell * array->cell_bytes), held, chosen);
        }
        value.push_back(build_.select(build_.both(is_aligned, is_inside), chosen, unknown));
    }
    return value;
}

std::vector<const llvm::Value*> PrivateArrays::pointers_behind(const llvm::Value* value) const {
    std::vector<const llvm::Value*> pointers;
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(value);
    for (const auto& [variable, array] : arrays_)
        if (load != nullptr && array.cell->isPointerTy() &&
            variable == llvm::getUnderlyingObject(load->getPointerOperand(), 0))
            for (const llvm::Instruction* writer : array.writers)
                if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(writer))
                    pointers.push_back(store->getValueOperand());
    return pointers;
}

std::vector<TermId*> PrivateArrays::changed_in(const llvm::Loop& loop) {
    std::vector<TermId*> state;
    for (auto& [variable, array] : arrays_)
        if (llvm::any_of(array.writers,
                         [&](const llvm::Instruction* writer) { return loop.contains(writer); }))
            for (TermId& term : array.state) state.push_back(&term);
    return state;
}

std::vector<LoopVariable> PrivateArrays::enter(const llvm::Loop& loop, LoopId id) {
    std::vector<LoopVariable> variables;
    for (TermId* term : changed_in(loop)) {
        variables.push_back({build_.fresh(Op::loop_variable, build_.type(*term), id), *term});
        *term = variables.back().term;
    }
    return variables;
}

void PrivateArrays::leave(const llvm::Loop& loop, LoopId id, TermId entered,
                          std::vector<LoopVariable>& variables) {
    auto variable = variables.begin();
    for (TermId* term : changed_in(loop)) {
        variable->next = *term;
        *term =
            build_.select(entered, build_.seen_from(build_.terms().loops[id].parent, *term), variable->first);
        ++variable;
    }
}

}  // namespace pixvet
