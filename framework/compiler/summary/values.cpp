// Arguments, constants, and the instructions that only compute.

#include <fmt/core.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

#include <cmath>

#include "check/model/substitute.hpp"
#include "compiler/summary/translation.hpp"

namespace pixvet {
namespace {

using Instruction = llvm::Instruction;

std::optional<Op> binary_op(unsigned opcode) {
    switch (opcode) {
        case Instruction::Add: return Op::add;
        case Instruction::Sub: return Op::sub;
        case Instruction::Mul: return Op::mul;
        case Instruction::SDiv: return Op::sdiv;
        case Instruction::UDiv: return Op::udiv;
        case Instruction::SRem: return Op::srem;
        case Instruction::URem: return Op::urem;
        case Instruction::Shl: return Op::shl;
        case Instruction::LShr: return Op::lshr;
        case Instruction::AShr: return Op::ashr;
        case Instruction::And: return Op::bit_and;
        case Instruction::Or: return Op::bit_or;
        case Instruction::Xor: return Op::bit_xor;
        case Instruction::FAdd: return Op::fadd;
        case Instruction::FMul: return Op::fmul;
        case Instruction::FDiv: return Op::fdiv;
        default: return std::nullopt;
    }
}

bool only_computes(const Instruction& instruction) {
    return instruction.isBinaryOp() || instruction.isUnaryOp() || instruction.isCast() ||
           llvm::isa<llvm::CmpInst, llvm::SelectInst, llvm::GetElementPtrInst, llvm::ExtractElementInst,
                     llvm::InsertElementInst, llvm::ShuffleVectorInst, llvm::ExtractValueInst,
                     llvm::InsertValueInst, llvm::FreezeInst>(instruction);
}

}  // namespace

Translation::Translation(const llvm::Function& kernel, const SourceFacts& facts, Summary& summary)
    : layout_(kernel.getParent()->getDataLayout()), facts_(facts), summary_(summary), build_(summary.terms) {
    for (const llvm::Argument& argument : kernel.args()) {
        const auto index = static_cast<int>(argument.getArgNo());
        const Parameter& parameter = summary.signature.parameters.at(index);
        Lanes value;
        if (parameter.kind == Parameter::number) {
            for (const Type type : lane_types(argument.getType()))
                value.push_back(build_.input({Input::scalar, index, static_cast<int>(value.size())}, type));
        } else if (parameter.kind == Parameter::sampler) {
            value = {build_.input({Input::sampler, index}), size(0)};
        } else if (parameter.kind == Parameter::buffer || argument.hasByValAttr()) {
            value = pointer_to(object_of(&argument));
        } else if (lane_types(argument.getType()) == std::vector{int32, int64}) {
            value = pointer_to(first_port - index);
        } else {
            value = fresh(Op::unknown, argument.getType());
        }
        define(&argument, value);
        summary.signature.parameters[index].is_restrict = argument.hasNoAliasAttr();
        if (parameter.is_image() && parameter.access == Access::read_only && argument.use_empty())
            summary.faults.push_back({Rule::unused_port, parameter.where,
                                      fmt::format("the input '{}' is never used", parameter.name),
                                      "read it, or remove it from the kernel and from the host's arguments"});
    }
    if (const auto stated = facts.contracts.find(summary.signature.name); stated != facts.contracts.end()) {
        const auto& [terms, contracts] = stated->second;
        const std::vector<TermId> ids = copy_terms(terms, build_);
        for (const Contract& contract : contracts)
            summary.contracts.push_back({contract.where, contract.text, ids[contract.holds]});
        // The runner may then neither round the range up nor cut it into tiles.
        summary.asks_range = std::ranges::any_of(terms.list, [](const Term& term) {
            return term.op == Op::work_item ||
                   (term.op == Op::input && Input::unpack(term.value).kind == Input::global_size);
        });
    }
}

void Translation::move_to(LoopId loop, TermId reach, TermId in_iteration) {
    loop_ = loop;
    in_iteration_ = in_iteration;
    reach_ = reach;
}

std::vector<Type> Translation::lane_types(const llvm::Type* type) {
    if (type->isPointerTy() || type->isTargetExtTy()) return {int32, int64};
    const llvm::Type* element = type->getScalarType();
    const unsigned bits = element->getScalarSizeInBits();
    if (!(element->isIntegerTy() || element->isFloatingPointTy()) || bits > 64) return {};
    const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
    std::vector<Type> types(vector != nullptr ? vector->getNumElements() : 1,
                            {static_cast<std::uint8_t>(bits), element->isFloatingPointTy()});
    return types;
}

Lanes Translation::fresh(Op op, const llvm::Type* type) {
    Lanes value;
    for (const Type lane : lane_types(type)) value.push_back(build_.fresh(op, lane, loop_));
    return value;
}

Lanes Translation::lanes(const llvm::Value* value) {
    const auto known = values_.find(value);
    Lanes result = known != values_.end() ? known->second : constant(*llvm::cast<llvm::Constant>(value));
    for (TermId& lane : result) lane = build_.seen_from(loop_, lane);
    return result;
}

Site Translation::site(const Instruction& at) const {
    Site site{summary_.signature.where,
              0,
              reach_,
              loop_,
              static_cast<LoopId>(summary_.terms.loops.size()) - 1,
              order_};
    // What LLVM made up has no line, and takes that of the code after it.
    const Instruction* next = &at;
    while (next != nullptr && (!next->getDebugLoc() || next->getDebugLoc().getLine() == 0))
        next = next->getNextNode();
    if (next == nullptr) return site;
    const llvm::DILocation* place = next->getDebugLoc();
    site.where = facts_.lines.locate(place->getFilename(), static_cast<int>(place->getLine()),
                                     static_cast<int>(place->getColumn()));
    while ((place = place->getInlinedAt()) != nullptr) site.caller_line = static_cast<int>(place->getLine());
    return site;
}

void Translation::note_loop(const llvm::BasicBlock& header) {
    if (!summary_.is_own) summary_.loops.push_back(site(*header.getFirstNonPHI()));
}

void Translation::unmodelled(const Instruction& at, std::string what) {
    summary_.unmodelled.push_back({site(at), std::move(what)});
}

Lanes Translation::constant(const llvm::Constant& value) {
    const std::vector<Type> types = lane_types(value.getType());
    if (types.empty() || llvm::isa<llvm::UndefValue>(value)) {
        const TermId first_new = summary_.terms.size();
        Lanes padding = fresh(Op::unknown, value.getType());
        note_results(first_new, {});
        return padding;
    }
    if (const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(&value))
        return operation(*expression, expression->getOpcode());
    if (value.getType()->isVectorTy()) {
        Lanes all;
        for (unsigned i = 0; i < types.size(); ++i) all.push_back(constant(*value.getAggregateElement(i))[0]);
        return all;
    }
    if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&value))
        return {build_.integer(integer->getSExtValue(), types[0])};
    if (const auto* number = llvm::dyn_cast<llvm::ConstantFP>(&value))
        return {build_.floating(number->getValue().convertToDouble(), types[0])};
    return pointer_to(object_of(&value));
}

TermId Translation::compare(llvm::CmpInst::Predicate predicate, TermId a, TermId b) {
    using Compare = llvm::CmpInst;
    if (build_.type(a) == bool1) {
        a = build_.resize(a, int32, Compare::isSigned(predicate));
        b = build_.resize(b, int32, Compare::isSigned(predicate));
    }
    switch (predicate) {
        case Compare::ICMP_EQ: return build_.make(Op::eq, a, b);
        case Compare::ICMP_SLT: return build_.make(Op::slt, a, b);
        case Compare::ICMP_SGT: return build_.make(Op::slt, b, a);
        case Compare::ICMP_ULT: return build_.make(Op::ult, a, b);
        case Compare::ICMP_UGT: return build_.make(Op::ult, b, a);
        case Compare::FCMP_OEQ: return build_.make(Op::feq, a, b);
        case Compare::FCMP_OLT: return build_.make(Op::flt, a, b);
        case Compare::FCMP_OGT: return build_.make(Op::flt, b, a);
        case Compare::FCMP_OLE: return build_.make(Op::fle, a, b);
        case Compare::FCMP_OGE: return build_.make(Op::fle, b, a);
        case Compare::FCMP_TRUE: return build_.boolean(true);
        case Compare::FCMP_ONE:
        case Compare::FCMP_ORD: {
            const TermId below = build_.make(predicate == Compare::FCMP_ONE ? Op::flt : Op::fle, a, b);
            return build_.either(below, build_.make(Op::flt, b, a));
        }
        default: return build_.negation(compare(Compare::getInversePredicate(predicate), a, b));
    }
}

/// Compilers convert a float to char or short in a whole register, and leave its high bits as they come. So
/// one that did not fit may be outside even that type once it is widened.
TermId Translation::widen(TermId value, Type type, bool is_signed) {
    const TermId widened = build_.resize(value, type, is_signed);
    const Term term = summary_.terms[value];
    if ((term.op != Op::to_signed && term.op != Op::to_unsigned) || term.value != 0 || term.type.bits >= 32)
        return widened;
    const double count = std::ldexp(1, term.type.bits);
    const double least = term.op == Op::to_signed ? -count / 2 : 0;
    const TermId above =
        build_.make(Op::flt, build_.floating(least - 1, term.operand_type), term.operands[0]);
    const TermId fits = build_.both(
        above, build_.make(Op::flt, term.operands[0], build_.floating(least + count, term.operand_type)));
    return build_.select(fits, widened, build_.fresh(Op::unknown, type, loop_));
}

TermId Translation::scalar_operation(const llvm::User& user, unsigned opcode, Type type, TermId a, TermId b) {
    if (const std::optional<Op> op = binary_op(opcode)) {
        if (type != bool1) return build_.make(*op, a, b);
        if (op == Op::bit_and) return build_.both(a, b);
        if (op == Op::bit_or) return build_.either(a, b);
        if (op == Op::bit_xor) return build_.select(a, build_.negation(b), b);
    }
    if (build_.type(a) == bool1 && type.is_float) a = build_.resize(a, int32, opcode == Instruction::SIToFP);
    switch (opcode) {
        case Instruction::FSub: return build_.make(Op::fadd, a, build_.make(Op::fneg, b));
        case Instruction::FNeg: return build_.make(Op::fneg, a);
        case Instruction::ICmp:
        case Instruction::FCmp:
            if (const auto* comparison = llvm::dyn_cast<llvm::CmpInst>(&user))
                return compare(comparison->getPredicate(), a, b);
            break;
        case Instruction::Trunc: return build_.resize(a, type, false);
        case Instruction::ZExt:
        case Instruction::SExt: return widen(a, type, opcode == Instruction::SExt);
        case Instruction::FPTrunc:
        case Instruction::FPExt: return build_.make(Op::fconvert, type, a);
        case Instruction::SIToFP: return build_.make(Op::from_signed, type, a);
        case Instruction::UIToFP: return build_.make(Op::from_unsigned, type, a);
        case Instruction::FPToSI:
        case Instruction::FPToUI:
            if (type != bool1)
                return build_.make(opcode == Instruction::FPToSI ? Op::to_signed : Op::to_unsigned, type, a);
            break;
        case Instruction::Freeze: return a;
        default: break;
    }
    return build_.fresh(Op::unknown, type, loop_);
}

Lanes Translation::reinterpret(const Lanes& from, const llvm::Type* to) {
    const std::vector<Type> types = lane_types(to);
    const auto as = [&](TermId value, Type type) {
        if (build_.type(value) == type) return value;
        if (reinterpreted_.count(value) == 0) {
            const TermId twin = build_.fresh(Op::unknown, type, summary_.terms[value].loop);
            reinterpreted_[value] = twin;
            reinterpreted_[twin] = value;
            note_flows({value}, twin);
        }
        return reinterpreted_[value];
    };
    const Type in{build_.type(from[0]).bits};
    const Type out{types[0].bits};
    if (in == bool1 || out == bool1 || std::max(in.bits, out.bits) % std::min(in.bits, out.bits) != 0)
        return fresh(Op::unknown, to);
    Lanes result;
    for (int i = 0; i < std::ssize(types); ++i) {
        const int first_bit = i * out.bits;
        TermId bits = as(from[first_bit / in.bits], in);
        bits =
            build_.resize(build_.make(Op::lshr, bits, build_.integer(first_bit % in.bits, in)), out, false);
        for (int shift = in.bits; shift < out.bits; shift += in.bits) {
            const TermId part = build_.resize(as(from[(first_bit + shift) / in.bits], in), out, false);
            bits = build_.make(Op::bit_or, bits, build_.make(Op::shl, part, build_.integer(shift, out)));
        }
        result.push_back(as(bits, types[i]));
    }
    return result;
}

Lanes Translation::vector_operation(const llvm::User& user, unsigned opcode) {
    Lanes a = lanes(user.getOperand(0));
    const Lanes b = lanes(user.getOperand(1));
    if (opcode == Instruction::ExtractElement) {
        TermId chosen = build_.fresh(Op::unknown, build_.type(a[0]), loop_);
        for (int i = 0; i < std::ssize(a); ++i) chosen = build_.select(build_.equals(b[0], i), a[i], chosen);
        return {chosen};
    }
    if (opcode == Instruction::InsertElement) {
        const TermId index = lanes(user.getOperand(2))[0];
        for (int i = 0; i < std::ssize(a); ++i) a[i] = build_.select(build_.equals(index, i), b[0], a[i]);
        return a;
    }
    const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&user);
    if (shuffle == nullptr) return fresh(Op::unknown, user.getType());
    a.insert(a.end(), b.begin(), b.end());
    Lanes result;
    for (const int i : shuffle->getShuffleMask())
        result.push_back(i < 0 ? build_.fresh(Op::unknown, build_.type(a[0]), loop_) : a[i]);
    return result;
}

Lanes Translation::operation(const llvm::User& user, unsigned opcode) {
    const std::vector<Type> types = lane_types(user.getType());
    const auto is_opaque = [](const llvm::Use& operand) { return lane_types(operand->getType()).empty(); };
    if (types.empty() || llvm::any_of(user.operands(), is_opaque)) return fresh(Op::unknown, user.getType());
    Lanes a = lanes(user.getOperand(0));
    switch (opcode) {
        case Instruction::GetElementPtr: return element_pointer(user);
        case Instruction::AddrSpaceCast: return a;
        case Instruction::IntToPtr: return pointer_to(no_object);
        case Instruction::PtrToInt: return {build_.resize(address_of(a), types[0], false)};
        case Instruction::BitCast: return user.getType()->isPointerTy() ? a : reinterpret(a, user.getType());
        case Instruction::ExtractElement:
        case Instruction::InsertElement:
        case Instruction::ShuffleVector: return vector_operation(user, opcode);
        default: break;
    }
    const Lanes b = user.getNumOperands() > 1 ? lanes(user.getOperand(1)) : a;
    if (opcode == Instruction::Select) {
        Lanes result = lanes(user.getOperand(2));
        for (std::size_t i = 0; i < result.size(); ++i)
            result[i] = build_.select(a[i % a.size()], b[i], result[i]);
        return result;
    }
    const auto* comparison = llvm::dyn_cast<llvm::CmpInst>(&user);
    if (comparison != nullptr && user.getOperand(0)->getType()->isPointerTy())
        return {compare_pointers(comparison->getPredicate(), a, b)};
    Lanes result;
    for (std::size_t i = 0; i < types.size(); ++i)
        result.push_back(scalar_operation(user, opcode, types[i], a[i], b[i]));
    return result;
}

/// Whether the build lets the driver give any result for this arithmetic.
bool Translation::is_relaxed(const Instruction& instruction) const {
    return facts_.has_relaxed_math && instruction.getType()->isFPOrFPVectorTy();
}

void Translation::translate(const Instruction& instruction) {
    ++order_;
    if (translate_memory(instruction)) return;
    if (const auto* called = llvm::dyn_cast<llvm::CallBase>(&instruction))
        return define(called, call(*called));
    if (llvm::isa<llvm::BranchInst, llvm::SwitchInst>(instruction)) {
        if (instruction.getNumSuccessors() > 1)
            note_decision(instruction, lanes(instruction.getOperand(0)), "this test");
        return;
    }
    if (only_computes(instruction)) {
        std::vector<Lanes> operands;
        for (const llvm::Use& operand : instruction.operands()) operands.push_back(lanes(operand));
        const TermId first_new = summary_.terms.size();
        Lanes result = instruction.isBinaryOp() && is_relaxed(instruction)
                           ? fresh(Op::unknown, instruction.getType())
                           : operation(instruction, instruction.getOpcode());
        note_operation(instruction, result);
        note_results(first_new, operands);
        return define(&instruction, std::move(result));
    }
    unmodelled(instruction, fmt::format("the instruction '{}'", instruction.getOpcodeName()));
    define(&instruction, fresh(Op::unknown, instruction.getType()));
}

}  // namespace pixvet
