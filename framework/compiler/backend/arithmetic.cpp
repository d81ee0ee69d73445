// The instructions that only compute.

#include <fmt/format.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

#include <bit>

#include "compiler/backend/writer.hpp"

namespace pixvet {
namespace {

using Instruction = llvm::Instruction;
using Compare = llvm::CmpInst;

std::string_view operator_of(const Instruction& instruction) {
    switch (instruction.getOpcode()) {
        case Instruction::Add:
        case Instruction::FAdd: return "+";
        case Instruction::Sub:
        case Instruction::FSub: return "-";
        case Instruction::Mul:
        case Instruction::FMul: return "*";
        case Instruction::SDiv:
        case Instruction::UDiv:
        case Instruction::FDiv: return "/";
        case Instruction::SRem:
        case Instruction::URem: return "%";
        case Instruction::Shl: return "<<";
        case Instruction::LShr:
        case Instruction::AShr: return ">>";
        case Instruction::And: return "&";
        case Instruction::Or: return "|";
        case Instruction::Xor: return "^";
        default: unwritable(fmt::format("the instruction '{}'", instruction.getOpcodeName()));
    }
}

/// Empty for a comparison that C has no operator for.
std::string_view operator_of(Compare::Predicate predicate) {
    switch (predicate) {
        case Compare::ICMP_EQ:
        case Compare::FCMP_OEQ: return "==";
        case Compare::ICMP_NE:
        case Compare::FCMP_UNE: return "!=";
        case Compare::ICMP_SLT:
        case Compare::ICMP_ULT:
        case Compare::FCMP_OLT: return "<";
        case Compare::ICMP_SLE:
        case Compare::ICMP_ULE:
        case Compare::FCMP_OLE: return "<=";
        case Compare::ICMP_SGT:
        case Compare::ICMP_UGT:
        case Compare::FCMP_OGT: return ">";
        case Compare::ICMP_SGE:
        case Compare::ICMP_UGE:
        case Compare::FCMP_OGE: return ">=";
        default: return {};
    }
}

bool needs_sign(const Instruction& instruction) {
    const unsigned opcode = instruction.getOpcode();
    return opcode == Instruction::SDiv || opcode == Instruction::SRem || opcode == Instruction::AShr;
}

bool has_odd_width(const llvm::Type* type) {
    const unsigned bits = type->getScalarSizeInBits();
    return bits < 8 || !std::has_single_bit(bits);
}

}  // namespace

std::string Writer::compared(unsigned predicate, const std::string& a, const std::string& b) {
    const auto test = static_cast<Compare::Predicate>(predicate);
    if (!operator_of(test).empty()) return fmt::format("{} {} {}", a, operator_of(test), b);
    if (test == Compare::FCMP_TRUE) return "true";
    if (test == Compare::FCMP_ONE) return fmt::format("{0} < {1} || {0} > {1}", a, b);
    if (test == Compare::FCMP_ORD) return fmt::format("{0} <= {1} || {0} > {1}", a, b);
    return fmt::format("!({})", compared(Compare::getInversePredicate(test), a, b));
}

std::string Writer::narrowed(const std::string& expression, const llvm::Type* type) {
    if (!has_odd_width(type)) return fmt::format("({})({})", c_type(type), expression);
    return fmt::format("({})(({}) & {:#x}u)", c_type(type), expression,
                       (std::uint64_t{1} << type->getIntegerBitWidth()) - 1);
}

std::string Writer::binary(const Instruction& instruction, unsigned index) {
    const llvm::Type* type = instruction.getType()->getScalarType();
    const auto operand = [&](unsigned i) {
        const Value value = instruction.getOperand(i);
        return needs_sign(instruction) ? signed_lane(value, index) : lane(value, index);
    };
    const std::string a = operand(0);
    const std::string b = operand(1);
    const std::string_view sign = operator_of(instruction);
    if (type->isIntegerTy(1) && instruction.isBitwiseLogicOp()) {
        if (sign != "^") return fmt::format("{0} {1}{1} {2}", a, sign, b);
        return b == "true" ? '!' + a : fmt::format("{0} ? !{1} : {1}", a, b);
    }
    // C would promote a short operand to int, whose overflow is undefined.
    const bool is_short = type->getScalarSizeInBits() < 32 && type->isIntegerTy() && !needs_sign(instruction);
    const std::string result = fmt::format("{}{} {} {}", is_short ? "(uint)" : "", a, sign, b);
    return is_short || needs_sign(instruction) || has_odd_width(type) ? narrowed(result, type) : result;
}

std::string Writer::conversion(const Instruction& instruction, unsigned index) {
    const llvm::Type* to = instruction.getType()->getScalarType();
    const Value from = instruction.getOperand(0);
    switch (instruction.getOpcode()) {
        case Instruction::Trunc: return narrowed(lane(from, index), to);
        case Instruction::SExt: return narrowed(signed_lane(from, index), to);
        case Instruction::SIToFP: return fmt::format("({}){}", c_type(to), signed_lane(from, index));
        case Instruction::FPToSI:
        case Instruction::FPToUI: {
            const bool is_signed = instruction.getOpcode() == Instruction::FPToSI;
            return narrowed(fmt::format("({}){}", c_type(to, is_signed), lane(from, index)), to);
        }
        case Instruction::PtrToInt: return narrowed("(size_t)" + address(from).to("uchar"), to);
        default: return fmt::format("({}){}", c_type(to), lane(from, index));
    }
}

std::string Writer::comparison(const Compare& compare, unsigned index) {
    const Value a = compare.getOperand(0);
    const Value b = compare.getOperand(1);
    if (a->getType()->isPointerTy()) {
        Address left = address(a);
        Address right = address(b);
        if (left.base == right.base)
            return compared(compare.getPredicate(), "(long)" + left.offset, "(long)" + right.offset);
        if (left.base == "0") left.space = right.space;
        if (right.base == "0") right.space = left.space;
        return compared(compare.getPredicate(), left.to("uchar"), right.to("uchar"));
    }
    const auto operand = [&](Value value) {
        return compare.isSigned() ? signed_lane(value, index) : lane(value, index);
    };
    const std::string left = operand(a);
    return compared(compare.getPredicate(), left, operand(b));
}

std::string Writer::lane_expression(const Instruction& instruction, unsigned index) {
    if (instruction.isBinaryOp()) return binary(instruction, index);
    if (instruction.isCast()) return conversion(instruction, index);
    if (const auto* compare = llvm::dyn_cast<Compare>(&instruction)) return comparison(*compare, index);
    const auto operand = [&](unsigned i, unsigned at) { return lane(instruction.getOperand(i), at); };
    const auto known = [&](unsigned i) {
        return llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(i));
    };
    const llvm::Type* element = instruction.getType()->getScalarType();
    switch (instruction.getOpcode()) {
        case Instruction::FNeg: return '-' + operand(0, index);
        case Instruction::Freeze: return operand(0, index);
        case Instruction::Select:
            return fmt::format("{} ? {} : {}", operand(0, index), operand(1, index), operand(2, index));
        case Instruction::InsertElement:
            if (known(2) != nullptr) return operand(known(2)->equalsInt(index) ? 1 : 0, index);
            return fmt::format("{} == {} ? {} : {}", operand(2, 0), index, operand(1, 0), operand(0, index));
        case Instruction::ExtractElement: {
            std::string choices;
            for (unsigned i = 0; i < lanes_of(instruction.getOperand(0)->getType()); ++i) {
                if (known(1) == nullptr)
                    choices += fmt::format("{} == {} ? {} : ", operand(1, 0), i, operand(0, i));
                if (known(1) != nullptr && known(1)->equalsInt(i)) return operand(0, i);
            }
            return choices + zero(element);
        }
        case Instruction::ShuffleVector: {
            const int chosen = llvm::cast<llvm::ShuffleVectorInst>(instruction).getMaskValue(index);
            const unsigned count = lanes_of(instruction.getOperand(0)->getType());
            return chosen < 0 ? zero(element) : operand(chosen / count, chosen % count);
        }
        default: unwritable(fmt::format("the instruction '{}'", instruction.getOpcodeName()));
    }
}

std::string Writer::expression(const Instruction& instruction) {
    const llvm::Type* type = instruction.getType();
    if (instruction.getOpcode() == Instruction::BitCast) {
        const llvm::Type* from = instruction.getOperand(0)->getType();
        if (has_odd_width(type) || has_odd_width(from))
            unwritable("the reinterpretation of an integer that has no type in OpenCL C");
        return fmt::format("as_{}({})", c_type(type), text(instruction.getOperand(0)));
    }
    if (!type->isVectorTy()) return lane_expression(instruction, 0);
    if (instruction.isBinaryOp() && !needs_sign(instruction) && !instruction.isIntDivRem())
        return fmt::format("{} {} {}", text(instruction.getOperand(0)), operator_of(instruction),
                           text(instruction.getOperand(1)));
    std::vector<std::string> lanes;
    lanes.reserve(lanes_of(type));
    for (unsigned i = 0; i < lanes_of(type); ++i) lanes.push_back(lane_expression(instruction, i));
    return fmt::format("({})({})", c_type(type), fmt::join(lanes, ", "));
}

void Writer::write_arithmetic(const Instruction& instruction) {
    const llvm::Type* type = instruction.getType();
    if (llvm::isa<llvm::SelectInst>(instruction) && !instruction.getOperand(0)->getType()->isVectorTy()) {
        const std::vector<std::string> targets = pieces(&instruction, &instruction);
        const auto assignments = [&](unsigned operand) {
            const std::vector<std::string> values = pieces(&instruction, instruction.getOperand(operand));
            std::string all;
            for (std::size_t i = 0; i < targets.size(); ++i)
                all += fmt::format("{} = {}; ", targets[i], values[i]);
            return all;
        };
        listing_.line(fmt::format("if ({}) {{ {}}} else {{ {}}}", text(instruction.getOperand(0)),
                                  assignments(1), assignments(2)));
    } else if (type->isVectorTy() && type->isIntOrIntVectorTy(1) &&
               !llvm::isa<llvm::BitCastInst>(instruction)) {
        for (unsigned i = 0; i < lanes_of(type); ++i)
            listing_.line(fmt::format("{} = {};", lane(&instruction, i), lane_expression(instruction, i)));
    } else {
        assign(&instruction, expression(instruction));
    }
}

}  // namespace pixvet
