// Pointers, loads, stores and copies.

#include <fmt/format.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <bit>

#include "compiler/backend/writer.hpp"

namespace pixvet {
namespace {

constexpr llvm::StringLiteral volatile_mark = "pixvet.volatile";

bool is_object(const llvm::Value* value) {
    return llvm::isa<llvm::Argument, llvm::AllocaInst, llvm::GlobalVariable>(value);
}

/// Whether one access of a type of OpenCL C touches just these bytes, and needs no more alignment.
bool is_natural(const llvm::Type* type, std::uint64_t alignment) {
    const std::uint64_t bits = type->getPrimitiveSizeInBits().getFixedValue();
    return bits >= 8 && std::has_single_bit(bits) && alignment >= bits / 8;
}

std::uint64_t bytes_of_scalar(const llvm::Type* type) {
    return (type->getScalarSizeInBits() + 7) / 8;
}

std::string byte_pointer(unsigned space) {
    return fmt::format("{} uchar*", space_name(space));
}

}  // namespace

void mark_volatile_loads(llvm::Module& module) {
    for (llvm::Function& function : module)
        for (llvm::Instruction& instruction : llvm::instructions(function))
            if (llvm::isa<llvm::LoadInst>(instruction) && instruction.isVolatile())
                instruction.setMetadata(volatile_mark, llvm::MDNode::get(module.getContext(), {}));
}

Writer::Address Writer::Address::plus(const std::string& bytes) const {
    if (bytes == "0") return *this;
    return {base, offset == "0" ? '(' + bytes + ')' : fmt::format("({} + {})", offset, bytes), space};
}

std::string Writer::Address::to(std::string_view type) const {
    const std::string start = offset == "0" ? base : fmt::format("({} + (long){})", base, offset);
    return fmt::format("({} {}*){}", space_name(space), type, start);
}

Writer::Address Writer::chosen_address(Value choice) {
    const std::vector<Value> all = origins(choice);
    const std::string offset = variable(choice, "ulong");
    if (all.size() == 1 && is_object(all[0])) return {address(all[0]).base, offset, address(all[0]).space};
    std::set<unsigned> spaces;
    for (const Value origin : all)
        if (address(origin).base != "0") spaces.insert(address(origin).space);
    const unsigned space = spaces.size() == 1 ? *spaces.begin() : choice->getType()->getPointerAddressSpace();
    return {variable(choice, byte_pointer(space), "_base"), offset, space};
}

Writer::Address Writer::address(Value pointer) {
    if (const auto known = addresses_.find(pointer); known != addresses_.end()) return known->second;
    if (kind(pointer) != Kind::pointer) unwritable("an image or a sampler that is kept in memory");
    const unsigned space = pointer->getType()->getPointerAddressSpace();
    const auto* user = llvm::dyn_cast<llvm::User>(pointer);
    Address result{"0", "0", space};
    if (is_object(pointer)) {
        result = object(pointer);
    } else if (llvm::isa<llvm::AddrSpaceCastOperator, llvm::BitCastOperator>(pointer)) {
        result = address(user->getOperand(0));
    } else if (llvm::isa<llvm::GEPOperator>(pointer)) {
        result = address(user->getOperand(0));
        result.offset = llvm::isa<llvm::Constant>(pointer) ? '(' + element_offset(pointer) + ')'
                                                           : variable(pointer, "ulong");
    } else if (llvm::isa<llvm::PHINode, llvm::SelectInst>(pointer)) {
        result = chosen_address(pointer);
    } else if (llvm::isa<llvm::ConstantExpr>(pointer) &&
               llvm::Operator::getOpcode(pointer) == llvm::Instruction::IntToPtr) {
        result.offset = text(user->getOperand(0));
    } else if (!llvm::isa<llvm::ConstantPointerNull, llvm::UndefValue>(pointer)) {
        if (!llvm::isa<llvm::LoadInst, llvm::IntToPtrInst>(pointer))
            unwritable("a pointer that is not to a buffer, an array or a variable");
        result.base = variable(pointer, byte_pointer(space));
    }
    return addresses_[pointer] = result;
}

std::string Writer::element_offset(Value element) {
    const auto* user = llvm::cast<llvm::User>(element);
    std::vector<std::string> terms;
    if (const Address start = address(user->getOperand(0)); start.offset != "0")
        terms.push_back(start.offset);
    std::uint64_t fixed = 0;
    for (auto step = llvm::gep_type_begin(user); step != llvm::gep_type_end(user); ++step) {
        const auto* known = llvm::dyn_cast<llvm::ConstantInt>(step.getOperand());
        if (llvm::StructType* record = step.getStructTypeOrNull()) {
            fixed += layout_.getStructLayout(record)->getElementOffset(known->getZExtValue());
            continue;
        }
        const std::uint64_t stride = layout_.getTypeAllocSize(step.getIndexedType());
        if (known != nullptr) {
            fixed += stride * known->getSExtValue();
        } else {
            terms.push_back(fmt::format("(ulong){} * {}ul", signed_lane(step.getOperand(), 0), stride));
        }
    }
    if (fixed != 0 || terms.empty()) terms.push_back(fmt::format("{}ul", fixed));
    return fmt::format("{}", fmt::join(terms, " + "));
}

/// The IR no longer tells which accesses came through a union, so any may alias any other.
std::string Writer::accessed_type(std::string_view type, bool is_volatile) {
    const std::string alias = listing_.name(type);
    listing_.define(fmt::format("typedef {} __attribute__((may_alias)) {};", type, alias));
    return is_volatile ? "volatile " + alias : alias;
}

std::string Writer::read(const llvm::Type* type, const Address& from, std::uint64_t alignment,
                         bool is_volatile) {
    const std::string name = c_type(type);
    if (is_natural(type, alignment)) return '*' + from.to(accessed_type(name, is_volatile));
    const std::uint64_t bytes = bytes_of_scalar(type);
    std::vector<std::string> parts;
    if (type->isVectorTy()) {
        for (unsigned i = 0; i < lanes_of(type); ++i)
            parts.push_back(
                read(type->getScalarType(), from.plus(std::to_string(i * bytes)), alignment, is_volatile));
        return fmt::format("({})({})", name, fmt::join(parts, ", "));
    }
    for (unsigned i = 0; i < bytes; ++i)
        parts.push_back(fmt::format(
            "(ulong)*{} << {}", from.plus(std::to_string(i)).to(accessed_type("uchar", is_volatile)), 8 * i));
    const std::string bits = fmt::format("{}", fmt::join(parts, " | "));
    return type->isIntegerTy() ? narrowed(bits, type)
                               : fmt::format("as_{}(({})({}))", name, word_type(bytes), bits);
}

void Writer::write_lanes(Value value, const Address& to, std::uint64_t alignment, bool is_volatile) {
    const auto store = [&](std::uint64_t offset, const std::string& type, const std::string& what) {
        listing_.line(fmt::format(
            "*{} = {};", to.plus(std::to_string(offset)).to(accessed_type(type, is_volatile)), what));
    };
    const llvm::Type* type = value->getType();
    const std::string name = c_type(type);
    if (is_natural(type, alignment)) return store(0, name, text(value));
    const llvm::Type* element = type->getScalarType();
    const std::uint64_t bytes = bytes_of_scalar(element);
    for (unsigned i = 0; i < lanes_of(type); ++i) {
        if (is_natural(element, alignment)) {
            store(i * bytes, c_type(element), lane(value, i));
            continue;
        }
        const std::string bits = element->isIntegerTy()
                                     ? lane(value, i)
                                     : fmt::format("as_{}({})", word_type(bytes), lane(value, i));
        for (unsigned byte = 0; byte < bytes; ++byte)
            store(i * bytes + byte, "uchar", fmt::format("(uchar)({} >> {})", bits, 8 * byte));
    }
}

void Writer::write_block_transfer(const llvm::MemIntrinsic& transfer) {
    if (llvm::isa<llvm::MemMoveInst>(transfer)) unwritable("memmove");
    const auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(&transfer);
    if (copy != nullptr && sole_initialiser(copy->getRawDest()) == copy) return;
    std::uint64_t alignment = std::min<std::uint64_t>(transfer.getDestAlign().valueOrOne().value(), 16);
    if (copy != nullptr) alignment = std::min(alignment, copy->getSourceAlign().valueOrOne().value());
    const auto* length = llvm::dyn_cast<llvm::ConstantInt>(transfer.getLength());
    const std::uint64_t word = word_bytes(length != nullptr ? length->getZExtValue() : 1, alignment);
    const std::string type = accessed_type(word_type(word), transfer.isVolatile());
    const std::string i = listing_.name("i");

    std::string value;
    if (copy != nullptr) {
        value = fmt::format("({})[{}]", address(copy->getRawSource()).to(type), i);
    } else {
        value = text(llvm::cast<llvm::MemSetInst>(transfer).getValue());
        if (word > 1) value = fmt::format("as_{}((uchar{})({}))", word_type(word), word, value);
    }
    listing_.line(fmt::format("for (ulong {0} = 0; {0} < {1} / {2}; ++{0}) ({3})[{0}] = {4};", i,
                              text(transfer.getLength()), word, address(transfer.getRawDest()).to(type),
                              value));
}

bool Writer::write_memory(const llvm::Instruction& instruction) {
    // A pointer or an event in memory has 8 bytes in the IR, and at most as many on the device.
    const auto slot = [&](Value pointer, Value content) {
        const std::string type = kind(content) == Kind::event
                                     ? "event_t"
                                     : byte_pointer(content->getType()->getPointerAddressSpace());
        const Address at = address(pointer);
        return fmt::format("*({} {}*){}", type, space_name(at.space), at.to("uchar"));
    };
    const auto set = [&](const std::string& target, const std::string& value) {
        listing_.line(fmt::format("{} = {};", target, value));
    };
    if (instruction.isAtomic()) unwritable(fmt::format("LLVM's atomic '{}'", instruction.getOpcodeName()));
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
        const Value from = load->getPointerOperand();
        if (kind(load) == Kind::number) {
            assign(load, read(load->getType(), address(from), load->getAlign().value(),
                              load->getMetadata(volatile_mark) != nullptr));
        } else {
            const std::string target = kind(load) == Kind::event ? text(load) : address(load).base;
            set(target, slot(from, load));
        }
    } else if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
        const Value value = store->getValueOperand();
        const Value to = store->getPointerOperand();
        if (kind(value) == Kind::number) {
            write_lanes(value, address(to), store->getAlign().value(), store->isVolatile());
        } else {
            const std::string stored = kind(value) == Kind::event ? text(value) : address(value).to("uchar");
            set(slot(to, value), stored);
        }
    } else if (const auto* transfer = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
        write_block_transfer(*transfer);
    } else if (llvm::isa<llvm::GetElementPtrInst>(instruction)) {
        set(address(&instruction).offset, element_offset(&instruction));
    } else if (llvm::isa<llvm::IntToPtrInst>(instruction)) {
        const Address made = address(&instruction);
        set(made.base,
            fmt::format("({})(size_t){}", byte_pointer(made.space), text(instruction.getOperand(0))));
    } else {
        return llvm::isa<llvm::AllocaInst>(instruction) ||
               (instruction.isCast() && instruction.getType()->isPointerTy());
    }
    return true;
}

}  // namespace pixvet
