// Pointers, the objects that they point into, and loads and stores.

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/summary/prepare.hpp"
#include "compiler/summary/translation.hpp"

namespace pixvet {
namespace {

// SPIR's number for it.
constexpr unsigned constant_space = 2;

/// CL_DEVICE_MEM_BASE_ADDR_ALIGN is at least the size of a long16 (A 4.2).
constexpr int buffer_alignment = 128;
constexpr std::uint64_t most_table_bytes = 1 << 16;

llvm::SmallVector<const llvm::Value*> bases_of(const llvm::Value* pointer) {
    llvm::SmallVector<const llvm::Value*> bases;
    llvm::getUnderlyingObjects(pointer, bases, nullptr, 0);
    return bases;
}

/// Collects the uses of `pointer` that may write through it.
void find_writers(const llvm::Value& pointer, std::vector<const llvm::User*>& writers) {
    for (const llvm::User* user : pointer.users()) {
        const auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(user);
        const auto* call = llvm::dyn_cast<llvm::CallBase>(user);
        const bool is_pin =
            call != nullptr && call->getCalledOperand()->getName() == llvm::StringRef(pin_marker);
        if (llvm::isa<llvm::GetElementPtrInst>(user)) {
            find_writers(*user, writers);
        } else if (!is_pin && !llvm::isa<llvm::LoadInst>(user) &&
                   (copy == nullptr || copy->getRawDest() == &pointer)) {
            writers.push_back(user);
        }
    }
}

/// Another buffer argument may be the same memory, unless this one is `restrict`.
bool is_never_written(const llvm::Argument& buffer, const Signature& signature) {
    std::vector<const llvm::User*> writers;
    for (const llvm::Argument& other : buffer.getParent()->args()) {
        const bool may_alias = !buffer.hasNoAliasAttr() && other.getType() == buffer.getType() &&
                               signature.parameters[other.getArgNo()].kind == Parameter::buffer;
        if (&other == &buffer || may_alias) find_writers(other, writers);
    }
    return writers.empty();
}

/// The constant that an object holds throughout: a constant's own, or that which a private array starts as.
const llvm::Constant* fixed_contents(const llvm::Value& base) {
    if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(&base))
        return global->isConstant() && global->hasDefinitiveInitializer() ? global->getInitializer()
                                                                          : nullptr;
    const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&base);
    if (variable == nullptr) return nullptr;
    std::vector<const llvm::User*> writers;
    find_writers(base, writers);
    const llvm::MemCpyInst* copy = initialiser_of(*variable);
    return copy != nullptr && writers.size() == 1 ? fixed_contents(*copy->getRawSource()) : nullptr;
}

std::optional<std::string> bytes_of(const llvm::Constant& contents, const llvm::DataLayout& layout) {
    const std::uint64_t count = layout.getTypeAllocSize(contents.getType());
    if (count > most_table_bytes) return std::nullopt;
    std::string bytes;
    for (std::uint64_t i = 0; i < count; ++i) {
        // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): it only reads
        const llvm::Constant* byte = llvm::ConstantFoldLoadFromConst(
            const_cast<llvm::Constant*>(&contents), llvm::Type::getInt8Ty(contents.getContext()),
            llvm::APInt(64, i), layout);
        if (byte == nullptr || !llvm::isa<llvm::ConstantInt, llvm::UndefValue>(byte)) return std::nullopt;
        const auto* known = llvm::dyn_cast<llvm::ConstantInt>(byte);  // else padding
        bytes += static_cast<char>(known != nullptr ? known->getZExtValue() : 0);
    }
    return bytes;
}

/// Clang names a kernel's local or constant array "kernel.array", and the inliner a helper's "array.i".
std::string name_of(const llvm::Value& base) {
    llvm::StringRef name = base.getName();
    if (name.consume_front("__const.") || (llvm::isa<llvm::GlobalVariable>(base) && name.contains('.')))
        name = name.split('.').second;
    return name.split('.').first.str();
}

}  // namespace

int Translation::object_of(const llvm::Value* base) {
    if (const auto known = objects_.find(base); known != objects_.end()) return known->second;
    MemoryObject object{name_of(*base), Space::private_memory};
    const auto sized_as = [&](llvm::Type* type, llvm::MaybeAlign alignment) {
        object.bytes = size(layout_.getTypeAllocSize(type));
        object.alignment = static_cast<int>(alignment.value_or(layout_.getABITypeAlign(type)).value());
    };
    bool is_unchanging = false;
    const auto* argument = llvm::dyn_cast<llvm::Argument>(base);
    if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(base);
        variable != nullptr && !variable->isArrayAllocation()) {
        sized_as(variable->getAllocatedType(), variable->getAlign());
        object.starts_unset = true;
    } else if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(base);
               global != nullptr && !global->isDeclaration()) {
        sized_as(global->getValueType(), global->getAlign());
        const unsigned space = global->getAddressSpace();
        object.space = space == local_space      ? Space::local
                       : space == constant_space ? Space::constant
                                                 : Space::global;
        if (object.space == Space::local) summary_.local_bytes += *build_.constant(object.bytes);
    } else if (argument != nullptr && argument->hasByValAttr()) {
        sized_as(argument->getParamByValType(), argument->getParamAlign());
        std::vector<const llvm::User*> writers;
        find_writers(*argument, writers);
        is_unchanging = writers.empty();
        records_[static_cast<int>(summary_.objects.size())] = static_cast<int>(argument->getArgNo());
    } else if (argument != nullptr &&
               summary_.signature.parameters[argument->getArgNo()].kind == Parameter::buffer) {
        object.parameter = static_cast<int>(argument->getArgNo());
        object.space = summary_.signature.parameters[object.parameter].space;
        object.bytes = build_.input({Input::buffer_bytes, object.parameter}, int64);
        const auto declared = static_cast<int>(argument->getParamAlign().valueOrOne().value());
        object.alignment = object.space == Space::local ? declared : buffer_alignment;
        is_unchanging = object.space == Space::global && is_never_written(*argument, summary_.signature);
    } else {
        return no_object;
    }

    const llvm::Constant* contents = fixed_contents(*base);
    const std::optional<std::string> table =
        contents != nullptr ? bytes_of(*contents, layout_) : std::nullopt;
    tables_.push_back(table ? static_cast<int>(summary_.terms.tables.size()) : -1);
    if (table) summary_.terms.tables.push_back(*table);
    object.starts_unset = (object.starts_unset || object.space == Space::local) && !table && !summary_.is_own;
    unchanging_.push_back(is_unchanging || object.space == Space::constant);
    summary_.objects.push_back(object);
    return objects_[base] = static_cast<int>(summary_.objects.size()) - 1;
}

Lanes Translation::pointer_to(int object) {
    return {build_.integer(object), size(0)};
}

TermId Translation::sole_object(const llvm::Value* pointer) {
    if (!pointer->getType()->isPointerTy()) return no_term;
    const auto bases = bases_of(pointer);
    const int object = bases.size() == 1 ? object_of(bases[0]) : no_object;
    return object == no_object ? no_term : build_.integer(object);
}

Lanes Translation::element_pointer(const llvm::User& user) {
    Lanes pointer = lanes(user.getOperand(0));
    for (auto step = llvm::gep_type_begin(user); step != llvm::gep_type_end(user); ++step) {
        TermId offset = build_.resize(lanes(step.getOperand())[0], int64, true);
        if (llvm::StructType* record = step.getStructTypeOrNull()) {
            offset = size(layout_.getStructLayout(record)->getElementOffset(*build_.constant(offset)));
        } else {
            offset = build_.make(Op::mul, offset, size(layout_.getTypeAllocSize(step.getIndexedType())));
        }
        pointer[1] = build_.make(Op::add, pointer[1], offset);
    }
    return pointer;
}

TermId Translation::address_of(const Lanes& pointer) {
    const std::int64_t object = build_.constant(pointer[0]).value_or(no_object);
    if (object < 0) return build_.fresh(Op::unknown, int64, loop_);
    const TermId start = build_.make(Op::unknown, int64, pointer[0]);
    return build_.make(Op::add, build_.make(Op::mul, start, size(summary_.objects[object].alignment)),
                       pointer[1]);
}

TermId Translation::compare_pointers(llvm::CmpInst::Predicate predicate, const Lanes& a, const Lanes& b) {
    if (a[0] != b[0] || build_.constant(a[0]).value_or(no_object) < 0)
        return build_.fresh(Op::unknown, bool1, loop_);
    return compare(
        llvm::CmpInst::isUnsigned(predicate) ? llvm::CmpInst::getSignedPredicate(predicate) : predicate, a[1],
        b[1]);
}

void Translation::access(const llvm::Instruction& at, const Transfer& transfer) {
    if (is_undefined_source(transfer.pointer)) return;
    const Lanes pointer = lanes(transfer.pointer);
    const TermId offset = transfer.displacement == no_term
                              ? pointer[1]
                              : build_.make(Op::add, pointer[1], transfer.displacement);
    note_decision(at, {pointer[0], offset}, "this address");
    bool may_be_lost = false;
    TermId is_followed = build_.boolean(false);
    Site place = site(at);
    llvm::SmallVector<const llvm::Value*> bases = bases_of(transfer.pointer);
    const std::size_t own_bases = bases.size();
    for (std::size_t i = 0; i < own_bases; ++i)
        for (const llvm::Value* stored : arrays_.pointers_behind(bases[i]))
            for (const llvm::Value* base : bases_of(stored))
                if (!llvm::is_contained(bases, base)) bases.push_back(base);
    bool may_be_other = false;
    for (const llvm::Value* base : bases) {
        const int object = object_of(base);
        may_be_lost = may_be_lost || object == no_object;
        may_be_other = may_be_other || (object == no_object && !llvm::isa<llvm::ConstantPointerNull>(base));
        if (object == no_object) continue;
        const TermId is_here = build_.equals(pointer[0], object);
        is_followed = build_.either(is_followed, is_here);
        place.reach = build_.both(reach_, is_here);
        summary_.memory_accesses.push_back({place, object, transfer.writes, offset, transfer.bytes,
                                            static_cast<int>(transfer.alignment), transfer.kind,
                                            transfer.has_gaps});
        summary_.memory_accesses.back().is_guardable =
            transfer.kind != MemoryAccess::copy && bases.size() == own_bases;
        flow_.transferred.push_back(transfer.value);
        origins_.memory_accesses.push_back({&at, transfer.pointer, base});
    }
    place.reach = build_.both(reach_, build_.negation(is_followed));
    if (may_be_lost)
        summary_.unmodelled.push_back(
            {place, "this access, through a pointer of unknown origin,", !may_be_other});
}

Lanes Translation::load(const llvm::Value* pointer, const llvm::Type* type, TermId displacement) {
    if (is_undefined_source(pointer)) return fresh(Op::undefined, type);
    const Lanes from = lanes(pointer);
    const std::int64_t object = build_.constant(from[0]).value_or(no_object);
    const std::vector<Type> types = lane_types(type);
    const bool is_number = !types.empty() && types[0] == types.back() && types[0].bits % 8 == 0;
    if (object < 0 || !is_number || (tables_[object] < 0 && !unchanging_[object]))
        return fresh(Op::memory, type);

    Lanes value;
    for (const Type lane : types) {
        const TermId start = build_.make(Op::add, from[1], displacement);
        const TermId offset = build_.make(Op::add, start, size(value.size() * lane.bits / 8));
        if (const auto record = records_.find(static_cast<int>(object)); record != records_.end()) {
            const Member* member =
                summary_.signature.parameters[record->second].member_at(build_.constant(offset).value_or(-1));
            if (member != nullptr && member->type.element == lane) {
                value.push_back(build_.input({Input::member, record->second, member->offset}, lane));
                continue;
            }
        }
        if (tables_[object] < 0) {
            value.push_back(build_.make(Op::memory, lane, offset, no_term, -1 - object));
            continue;
        }
        // The constant part stays apart, so that the rest keeps the stride of the table's entries.
        const Term sum = summary_.terms[offset];
        const bool is_sum = sum.op == Op::add && build_.constant(sum.operands[1]);
        value.push_back(build_.make(Op::table, lane, is_sum ? sum.operands[0] : offset,
                                    is_sum ? sum.operands[1] : size(0), tables_[object]));
    }
    return value;
}

Lanes Translation::atomic(const llvm::CallBase& call, const std::string& name) {
    std::vector<MemoryAccess>& accesses = summary_.memory_accesses;
    const std::size_t first = accesses.size();
    const std::uint64_t bytes = layout_.getTypeStoreSize(call.getType());
    Lanes old = fresh(Op::memory, call.getType());
    access(call, {call.getArgOperand(0), true, size(bytes), bytes, no_term, MemoryAccess::atomic, old});
    for (MemoryAccess& update : std::span(accesses).subspan(first)) {
        update.step = name.ends_with("_inc")   ? 1
                      : name.ends_with("_add") ? build_.constant(lanes(call.getArgOperand(1))[0]).value_or(0)
                                               : 0;
        if (update.step > 0) update.ticket = old[0];
        if (name.ends_with("_xchg")) flow_.transferred[&update - accesses.data()].clear();
        // A look at the cell beforehand is part of such an update, which is right even if that look is stale.
        if (!is_one_of(name.substr(name.find('_') + 1), "cmpxchg min max")) continue;
        for (MemoryAccess& look : std::span(accesses).first(first))
            if (!look.writes && look.object == update.object && look.offset == update.offset &&
                look.bytes == update.bytes &&
                (summary_.group_calls.empty() || summary_.group_calls.back().site.order < look.site.order))
                look.kind = MemoryAccess::atomic;
    }
    return old;
}

bool Translation::translate_memory(const llvm::Instruction& instruction) {
    if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
        define(variable, pointer_to(object_of(variable)));
        std::vector<const llvm::User*> writers;
        find_writers(*variable, writers);
        if (!summary_.is_own && fixed_contents(*variable) == nullptr) arrays_.declare(*variable, writers);
    } else if (const auto* read = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
        const Lanes value = load(read->getPointerOperand(), read->getType(), size(0));
        access(instruction, {.pointer = read->getPointerOperand(),
                             .bytes = size(layout_.getTypeStoreSize(read->getType())),
                             .alignment = read->getAlign().value(),
                             .value = is_numeric(read->getType()) ? value : Lanes{}});
        const Lanes held = arrays_.load(*read, lanes(read->getPointerOperand())[1], value);
        for (std::size_t i = 0; i < held.size(); ++i)
            if (held[i] > value[i]) flow_.cells[held[i]] = value[i];
        define(read, held);
    } else if (const auto* write = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
        const llvm::Value* stored = write->getValueOperand();
        access(instruction, {.pointer = write->getPointerOperand(),
                             .writes = true,
                             .bytes = size(layout_.getTypeStoreSize(stored->getType())),
                             .alignment = write->getAlign().value(),
                             .value = is_numeric(stored->getType()) ? lanes(stored) : Lanes{}});
        arrays_.store(*write, lanes(write->getPointerOperand())[1], lanes(stored), in_iteration_);
    } else if (const auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction);
               block != nullptr && llvm::isa<llvm::ConstantInt>(block->getLength())) {
        const TermId bytes = build_.resize(lanes(block->getLength())[0], int64, false);
        Transfer store{block->getRawDest(), true, bytes, block->getDestAlign().valueOrOne().value()};
        if (const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(block)) {
            store.value = {build_.fresh(Op::memory, int32, loop_)};
            access(instruction, {.pointer = copy->getRawSource(),
                                 .bytes = bytes,
                                 .alignment = copy->getSourceAlign().valueOrOne().value(),
                                 .value = store.value});
        }
        access(instruction, store);
        arrays_.initialise(*block, in_iteration_);
    } else {
        return false;
    }
    return true;
}

}  // namespace pixvet
