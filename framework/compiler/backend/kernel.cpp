// The kernel as a whole: its extensions, attributes and parameters.

#include <fmt/format.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

#include "compiler/backend/writer.hpp"

namespace pixvet {
namespace {

llvm::StringRef argument_info(const llvm::Function& kernel, llvm::StringRef list, unsigned index) {
    return llvm::cast<llvm::MDString>(kernel.getMetadata(list)->getOperand(index))->getString();
}

/// From Clang's "float __attribute__((ext_vector_type(4)))*"; nothing for a pointer to a struct or an array.
std::optional<std::string> built_in_pointee(llvm::StringRef pointer) {
    const auto [scalar, lanes] = pointer.rtrim("* ").split(" __attribute__((ext_vector_type(");
    const std::string name = scalar.str() + lanes.rtrim(')').str();
    return is_number_type(name) || name == "void" ? std::optional(name) : std::nullopt;
}

/// Whether the written text may need this name for what it means outside the kernel.
bool is_needed(llvm::StringRef name) {
    name.consume_front("as_");
    return is_number_type(name) || name == "size_t" || name == "event_t" || name == "sampler_t";
}

}  // namespace

Writer::Writer(llvm::Function& kernel, const Signature& signature, const std::string& prefix)
    : kernel_(kernel),
      layout_(kernel.getParent()->getDataLayout()),
      signature_(signature),
      listing_(signature, prefix) {}

std::string Writer::parameter_name(unsigned index) const {
    const std::string& name = signature_.parameters.at(index).name;
    return name.empty() ? listing_.name(fmt::format("unnamed{}", index)) : name;
}

/// A struct becomes words of the same size and alignment, since only its bytes are accessed.
std::string Writer::parameter(unsigned index) {
    const Parameter& declared = signature_.parameters.at(index);
    const llvm::Argument& argument = *kernel_.getArg(index);
    const std::string name = parameter_name(index);
    if (is_needed(name))
        unwritable(fmt::format("the parameter '{}', whose name hides a built-in type,", name));
    const llvm::StringRef type = argument_info(kernel_, "kernel_arg_base_type", index);
    const std::uint64_t alignment = argument.getParamAlign().valueOrOne().value();

    if (declared.kind == Parameter::number) return fmt::format("{} {}", to_string(declared.type), name);
    if (declared.kind == Parameter::sampler) return "sampler_t " + name;
    if (declared.kind == Parameter::buffer) {
        const llvm::StringRef qualifiers = argument_info(kernel_, "kernel_arg_type_qual", index);
        const bool is_const = declared.access == Access::read_only && declared.space != Space::constant;
        return fmt::format("{} {}{}{}* {}{}", space_name(argument.getType()->getPointerAddressSpace()),
                           is_const ? "const " : "", qualifiers.contains("volatile") ? "volatile " : "",
                           built_in_pointee(type).value_or(std::string(word_type(word_bytes(0, alignment)))),
                           qualifiers.contains("restrict") ? "restrict " : "", name);
    }
    if (argument.hasByValAttr()) {
        const std::uint64_t bytes = layout_.getTypeAllocSize(argument.getParamByValType());
        const std::uint64_t word = word_bytes(bytes, alignment);
        const std::string record = listing_.name(fmt::format("struct{}", index));
        listing_.define(
            fmt::format("typedef struct {{ {} words[{}]; }} {};", word_type(word), bytes / word, record));
        return fmt::format("{} {}", record, name);
    }
    if (!type.starts_with("image")) unwritable(fmt::format("the parameter '{} {}'", declared.spelling, name));
    return fmt::format("{} {} {}", to_string(declared.access), type.str(), name);
}

std::vector<std::string> Writer::parameters() {
    std::vector<std::string> all;
    all.reserve(kernel_.arg_size());
    for (unsigned i = 0; i < kernel_.arg_size(); ++i) all.push_back(parameter(i));
    for (unsigned i = 0; i < kernel_.arg_size() && zeroes_local_memory_; ++i)
        if (is_local_buffer(signature_.parameters[i])) all.push_back("uint " + local_bytes_parameter(i));
    return all;
}

void Writer::enable_extensions() {
    const auto enable = [&](std::string_view extension) {
        listing_.define(fmt::format("#pragma OPENCL EXTENSION {} : enable", extension));
    };
    const auto enable_for = [&](const llvm::Value& value) {
        if (value.getType()->getScalarType()->isHalfTy()) enable("cl_khr_fp16");
        if (value.getType()->getScalarType()->isDoubleTy()) enable("cl_khr_fp64");
    };
    for (const llvm::Argument& argument : kernel_.args()) enable_for(argument);
    for (const llvm::Instruction& instruction : llvm::instructions(kernel_)) {
        enable_for(instruction);
        for (const Value operand : instruction.operands()) enable_for(*operand);
        const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
        const llvm::StringRef symbol = call != nullptr ? call->getCalledOperand()->getName() : "";
        if (symbol.contains("atom_") && instruction.getType()->isIntegerTy(64)) {
            enable("cl_khr_int64_base_atomics");
            enable("cl_khr_int64_extended_atomics");
        }
        if (symbol.contains("ocl_image3d_wo")) enable("cl_khr_3d_image_writes");
    }
}

void Writer::write_instruction(const llvm::Instruction& instruction) {
    if (write_memory(instruction)) return;
    if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) return write_call(*call);
    write_arithmetic(instruction);
}

std::string Writer::head() {
    std::string text;
    if (signature_.required_group)
        text = fmt::format("__attribute__((reqd_work_group_size({})))\n",
                           fmt::join(*signature_.required_group, ", "));
    return text + fmt::format("kernel void {}({})", signature_.name, fmt::join(parameters(), ", "));
}

std::string Writer::write(bool zeroes_local_memory) {
    zeroes_local_memory_ = zeroes_local_memory;
    enable_extensions();
    find_events();
    const std::string start = head();
    write_body();
    if (zeroes_local_memory) write_zeroing();
    return listing_.text(start);
}

}  // namespace pixvet
