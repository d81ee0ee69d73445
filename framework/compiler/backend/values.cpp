// How types, constants and variables are spelled.

#include <fmt/format.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

#include <bit>

#include "compiler/backend/writer.hpp"
#include "compiler/summary/prepare.hpp"

namespace pixvet {
namespace {

[[noreturn]] void unwritable_type(const llvm::Type* type) {
    std::string name;
    llvm::raw_string_ostream stream(name);
    type->print(stream);
    unwritable(fmt::format("a value of LLVM's type '{}'", name));
}

bool calls(const llvm::Value* value, llvm::StringRef part_of_name) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(value);
    return call != nullptr && call->getCalledOperand()->getName().contains(part_of_name);
}

bool is_boolean_vector(const llvm::Type* type) {
    return type->isVectorTy() && type->isIntOrIntVectorTy(1);
}

}  // namespace

unsigned Writer::lanes_of(const llvm::Type* type) {
    const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
    return vector != nullptr ? vector->getNumElements() : 1;
}

std::string Writer::c_type(const llvm::Type* type, bool is_signed) {
    const llvm::Type* element = type->getScalarType();
    const unsigned bits = element->getScalarSizeInBits();
    const unsigned held_bits = std::bit_ceil(std::max(bits, 8U));
    if (type->isIntegerTy(1)) return "bool";
    if (bits > 64 || (type->isVectorTy() && held_bits != bits)) unwritable_type(type);
    std::string name = element->isIntegerTy()
                           ? std::string(word_type(held_bits / 8).substr(is_signed ? 1 : 0))
                       : element->isHalfTy()   ? "half"
                       : element->isFloatTy()  ? "float"
                       : element->isDoubleTy() ? "double"
                                               : "";
    if (type->isVectorTy()) name += std::to_string(lanes_of(type));
    if (!is_number_type(name)) unwritable_type(type);
    return name;
}

void Writer::find_events() {
    std::vector<Value> pending;
    for (const llvm::Instruction& instruction : llvm::instructions(kernel_)) {
        const bool copies = calls(&instruction, "async_work_group_");
        if (copies) pending.push_back(&instruction);
        if (copies || calls(&instruction, wait_marker))
            pending.push_back(*std::prev(llvm::cast<llvm::CallBase>(instruction).arg_end()));
    }
    const auto is_choice = [](Value value) { return llvm::isa<llvm::PHINode, llvm::SelectInst>(value); };
    while (!pending.empty()) {
        const auto* event = llvm::dyn_cast<llvm::Instruction>(pending.back());
        pending.pop_back();
        if (event == nullptr || event->getType()->isIntegerTy() || !events_.insert(event).second) continue;
        if (is_choice(event)) pending.insert(pending.end(), event->op_begin(), event->op_end());
        std::copy_if(event->user_begin(), event->user_end(), std::back_inserter(pending), is_choice);
    }
}

std::vector<Writer::Value> Writer::origins(Value value) {
    std::vector<Value> found;
    llvm::SmallSetVector<Value, 8> seen;
    seen.insert(value);
    for (std::size_t i = 0; i < seen.size(); ++i) {
        const Value at = seen[i];
        if (llvm::isa<llvm::GEPOperator, llvm::AddrSpaceCastOperator, llvm::BitCastOperator>(at)) {
            seen.insert(llvm::cast<llvm::User>(at)->getOperand(0));
        } else if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(at)) {
            seen.insert(phi->op_begin(), phi->op_end());
        } else if (const auto* select = llvm::dyn_cast<llvm::SelectInst>(at)) {
            seen.insert(select->op_begin() + 1, select->op_end());
        } else {
            found.push_back(at);
        }
    }
    return found;
}

Writer::Kind Writer::kind(Value value) const {
    const auto* opaque = llvm::dyn_cast<llvm::TargetExtType>(value->getType());
    if (events_.contains(value) || (opaque != nullptr && opaque->getName() == "spirv.Event"))
        return Kind::event;
    if (opaque != nullptr) return Kind::handle;
    if (!value->getType()->isPointerTy()) return Kind::number;
    const auto is_handle = [&](Value origin) {
        const auto* argument = llvm::dyn_cast<llvm::Argument>(origin);
        if (argument == nullptr) return calls(origin, "__translate_sampler_initializer");
        return signature_.parameters[argument->getArgNo()].kind != Parameter::buffer &&
               !argument->hasByValAttr();
    };
    return llvm::any_of(origins(value), is_handle) ? Kind::handle : Kind::pointer;
}

Writer::Value Writer::settled(Value value) {
    return llvm::isa<llvm::UndefValue>(value) ? llvm::Constant::getNullValue(value->getType()) : value;
}

std::string Writer::name(Value value) {
    return names_.try_emplace(value, listing_.name(fmt::format("{}", names_.size()))).first->second;
}

std::string Writer::variable(Value value, const std::string& type, std::string_view suffix) {
    std::string identifier = name(value) + std::string(suffix);
    listing_.declare_variable(type, identifier);
    return identifier;
}

std::string Writer::zero(const llvm::Type* type) {
    return fmt::format("({})(0)", c_type(type));
}

std::string Writer::constant(const llvm::Constant& value) {
    if (const auto* computed = llvm::dyn_cast<llvm::ConstantExpr>(&value)) {
        const std::unique_ptr<llvm::Instruction, llvm::ValueDeleter> instruction(
            computed->getAsInstruction());
        return fmt::format("({})({})", c_type(value.getType()), expression(*instruction));
    }
    const std::string type = c_type(value.getType());
    if (value.getType()->isVectorTy()) {
        std::vector<std::string> lanes;
        const unsigned count = value.getSplatValue() != nullptr ? 1 : lanes_of(value.getType());
        lanes.reserve(count);
        for (unsigned i = 0; i < count; ++i) lanes.push_back(lane(&value, i));
        return fmt::format("({})({})", type, fmt::join(lanes, ", "));
    }
    if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&value)) {
        const std::uint64_t bits = integer->getZExtValue();
        if (type == "bool") return bits != 0 ? "true" : "false";
        if (type == "uint" || type == "ulong") return fmt::format("{}u{}", bits, type == "ulong" ? "l" : "");
        return fmt::format("({}){}", type, bits);
    }
    const std::uint64_t bits = llvm::cast<llvm::ConstantFP>(value).getValue().bitcastToAPInt().getZExtValue();
    if (type == "half") return fmt::format("as_half((ushort){:#x})", bits);
    return type == "float" ? float_literal(bits) : double_literal(bits);
}

Writer::Value Writer::handle_origin(Value value) {
    const std::vector<Value> all = origins(value);
    if (all.size() != 1) unwritable("a choice between images or between samplers");
    if (llvm::isa<llvm::Argument>(all[0])) return all[0];
    if (!calls(all[0], "__translate_sampler_initializer") ||
        !llvm::isa<llvm::ConstantInt>(llvm::cast<llvm::CallBase>(all[0])->getArgOperand(0)))
        unwritable("an image or a sampler that is neither a parameter nor a constant");
    return all[0];
}

std::string Writer::handle(Value value) {
    const Value origin = handle_origin(value);
    if (const auto* argument = llvm::dyn_cast<llvm::Argument>(origin))
        return parameter_name(argument->getArgNo());
    return constant_sampler(
        llvm::cast<llvm::ConstantInt>(llvm::cast<llvm::CallBase>(origin)->getArgOperand(0))->getZExtValue());
}

std::string Writer::constant_sampler(std::uint64_t bits) {
    std::string sampler = listing_.name(fmt::format("sampler{}", bits));
    listing_.define(fmt::format("constant sampler_t {} = {};", sampler, sampler_flags(bits)));
    return sampler;
}

std::string Writer::text(Value value) {
    const Kind what = kind(value);
    if (what == Kind::handle) return handle(value);
    if (what != Kind::number) {
        if (llvm::isa<llvm::Constant>(value)) return "(event_t)0";
        if (what == Kind::pointer) unwritable("an image or a sampler that is kept in memory");
        return variable(value, "event_t");
    }
    value = settled(value);
    if (const auto* known = llvm::dyn_cast<llvm::Constant>(value)) return constant(*known);
    const std::string type = c_type(value->getType());
    const auto* argument = llvm::dyn_cast<llvm::Argument>(value);
    if (argument == nullptr) return variable(value, type);
    const std::string given = parameter_name(argument->getArgNo());
    return value->getType()->isFPOrFPVectorTy() ? given : fmt::format("as_{}({})", type, given);
}

std::string Writer::lane(Value value, unsigned index) {
    if (!value->getType()->isVectorTy()) return text(value);
    value = settled(value);
    if (const auto* known = llvm::dyn_cast<llvm::Constant>(value)) {
        if (const Value element = known->getAggregateElement(index)) return text(element);
        return fmt::format("({}).s{:x}", text(value), index);
    }
    if (is_boolean_vector(value->getType())) return variable(value, "bool", fmt::format("_{}", index));
    return fmt::format("{}.s{:x}", text(value), index);
}

std::string Writer::signed_lane(Value value, unsigned index) {
    const llvm::Type* type = value->getType()->getScalarType();
    const unsigned bits = type->getIntegerBitWidth();
    if (bits == 1) return fmt::format("({} ? -1 : 0)", lane(value, index));
    if (bits >= 8 && std::has_single_bit(bits))
        return fmt::format("({}){}", c_type(type, true), lane(value, index));
    return fmt::format("((long)((ulong){0} << {1}) >> {1})", lane(value, index), 64 - bits);
}

void Writer::assign(Value value, const std::string& expression) {
    listing_.line(value->getType()->isVoidTy() ? expression + ';'
                                               : fmt::format("{} = {};", text(value), expression));
}

std::vector<std::string> Writer::pieces(Value choice, Value value) {
    const Kind what = kind(choice);
    if (what == Kind::handle) return {};
    if (what == Kind::pointer) {
        const Address given = address(value);
        if (address(choice).base != name(choice) + "_base") return {given.offset};
        return {given.offset, given.base};
    }
    if (!is_boolean_vector(choice->getType())) return {text(value)};
    std::vector<std::string> lanes;
    lanes.reserve(lanes_of(choice->getType()));
    for (unsigned i = 0; i < lanes_of(choice->getType()); ++i) lanes.push_back(lane(value, i));
    return lanes;
}

}  // namespace pixvet
