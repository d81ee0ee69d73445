// Calls of built-ins, of LLVM's intrinsics and of the markers.

#include <fmt/format.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>

#include <algorithm>

#include "compiler/backend/writer.hpp"
#include "compiler/summary/prepare.hpp"
#include "compiler/summary/printf.hpp"

namespace pixvet {
namespace {

/// Drivers may number the flags in another way than Clang.
std::string fence_flags(const llvm::Value* flags, const std::string& text) {
    const auto* known = llvm::dyn_cast<llvm::ConstantInt>(flags);
    if (known == nullptr)
        return fmt::format("({0} & 1 ? CLK_LOCAL_MEM_FENCE : 0) | ({0} & 2 ? CLK_GLOBAL_MEM_FENCE : 0)",
                           text);
    return std::array{"0", "CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE",
                      "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"}[known->getZExtValue() & 3];
}

bool does_nothing(const llvm::CallBase& call, const std::string& symbol) {
    return symbol == pin_marker || symbol == "__translate_sampler_initializer" ||
           call.isLifetimeStartOrEnd() ||
           llvm::isa<llvm::NoAliasScopeDeclInst, llvm::AssumeInst, llvm::DbgInfoIntrinsic>(call);
}

}  // namespace

bool Writer::is_group_call(const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call == nullptr) return false;
    const llvm::StringRef symbol = call->getCalledOperand()->getName();
    return symbol == llvm::StringRef(wait_marker) || symbol.contains("barrier") ||
           (symbol.contains("_group_") && !symbol.contains("get_"));
}

std::string Writer::built_in_call(const llvm::CallBase& call, const BuiltIn& function,
                                  const std::map<unsigned, std::string>& replaced) {
    if (function.arguments.size() != call.arg_size())
        unwritable(fmt::format("the call of '{}'", function.name));
    std::vector<std::string> types;
    std::vector<std::string> arguments;
    for (unsigned i = 0; i < call.arg_size(); ++i) {
        const BuiltIn::Argument& wanted = function.arguments[i];
        const Value given = call.getArgOperand(i);
        if (wanted.kind == BuiltIn::Argument::pointer) {
            types.push_back(fmt::format("{} {}*", space_name(address(given).space), wanted.type));
            arguments.push_back(address(given).to(wanted.type));
            continue;
        }
        types.push_back(wanted.type);
        const bool is_other =
            wanted.kind == BuiltIn::Argument::number && wanted.type != c_type(given->getType());
        arguments.push_back(is_other ? fmt::format("as_{}({})", wanted.type, text(given)) : text(given));
    }
    for (const auto& [place, other] : replaced) arguments.at(place) = other;
    if ((function.name == "barrier" || function.name.ends_with("mem_fence")) && call.arg_size() == 1)
        arguments[0] = fence_flags(call.getArgOperand(0), arguments[0]);

    // A symbol does not tell the sign of its result.
    const llvm::Type* result = call.getType();
    const auto invoke = [&](const std::vector<std::string>& with) {
        std::string plain = fmt::format("{}({})", function.name, fmt::join(with, ", "));
        if (!result->isIntOrIntVectorTy()) return plain;
        return result->isVectorTy() ? fmt::format("as_{}({})", c_type(result), plain)
                                    : fmt::format("({}){}", c_type(result), plain);
    };
    if (signature_.find(function.name) == nullptr && signature_.name != function.name)
        return invoke(arguments);

    // A parameter hides the built-in, which an inlined helper could still see.
    std::vector<std::string> names;
    for (std::string& type : types) {
        names.push_back(listing_.name(fmt::format("a{}", names.size())));
        type += ' ' + names.back();
    }
    const std::string type = result->isVoidTy()           ? "void"
                             : kind(&call) == Kind::event ? "event_t"
                                                          : c_type(result);
    const std::string forwarder = name(&call) + "_call";
    listing_.define(fmt::format("static {} {}({}) {{ {}{}; }}", type, forwarder, fmt::join(types, ", "),
                                result->isVoidTy() ? "" : "return ", invoke(names)));
    return fmt::format("{}({})", forwarder, fmt::join(arguments, ", "));
}

std::string Writer::image_call(const llvm::CallBase& call, const BuiltIn& function) {
    return built_in_call(call, function);
}

std::string Writer::printf_call(const llvm::CallBase& call) {
    if (!string_at(call.getArgOperand(0))) unwritable("a printf whose format is not a string literal");
    std::vector<std::string> arguments;
    for (const Value argument : call.args()) {
        if (!argument->getType()->isPointerTy()) {
            arguments.push_back(text(argument));
        } else if (const std::optional<std::string> literal = string_at(argument)) {
            arguments.push_back(string_literal(*literal));
        } else {
            arguments.push_back(address(argument).to("char"));
        }
    }
    return fmt::format("(uint)printf({})", fmt::join(arguments, ", "));
}

void Writer::write_wait(const std::string& event) {
    listing_.line(
        fmt::format("{{ event_t {0} = {1}; wait_group_events(1, &{0}); }}", listing_.name("list"), event));
}

void Writer::write_assembly(const llvm::CallBase& call) {
    const auto& assembly = *llvm::cast<llvm::InlineAsm>(call.getCalledOperand());
    std::string constraints = "=r";
    bool has_words = call.getType()->isIntegerTy(32);
    for (const Value argument : call.args()) {
        has_words = has_words && argument->getType()->isIntegerTy(32);
        constraints += ",r";
    }
    std::string statement = assembly.getAsmString();
    if (!has_words || assembly.hasSideEffects() || assembly.getConstraintString() != constraints ||
        statement.find_first_of("%{") != std::string::npos || statement.find("$$") != std::string::npos)
        unwritable("inline assembly that does more than compute one word from others");
    std::ranges::replace(statement, '$', '%');
    write_ptx(call, statement);
}

void Writer::write_ptx(const llvm::CallBase& call, const std::string& statement) {
    std::vector<std::string> inputs;
    for (const Value argument : call.args()) inputs.push_back(fmt::format("\"r\"((uint){})", text(argument)));
    listing_.line(fmt::format("__asm__({} : \"=r\"({}) : {});", string_literal(statement), text(&call),
                              fmt::join(inputs, ", ")));
}

void Writer::write_call(const llvm::CallBase& call) {
    if (call.isInlineAsm()) return write_assembly(call);
    const llvm::Function* callee = call.getCalledFunction();
    if (callee == nullptr) unwritable("a call through a pointer");
    const std::string symbol = callee->getName().str();
    if (!callee->isDeclaration())
        unwritable(fmt::format("the call of '{}', which is recursive or too large to inline,", symbol));
    if (does_nothing(call, symbol)) return;
    const auto argument = [&](unsigned i) { return text(call.getArgOperand(i)); };
    if (symbol == wait_marker) return write_wait(argument(0));
    if (symbol == "printf") return assign(&call, printf_call(call));
    if (symbol.starts_with("llvm.fmuladd."))
        return assign(&call, fmt::format("{} * {} + {}", argument(0), argument(1), argument(2)));
    if (symbol == subscript_marker) {
        // This touches no memory. It keeps the array's length in the text, for the checker to find again.
        // The start of a row would pass for the array's end, which is a valid address.
        const auto* length = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(1));
        if (length == nullptr) unwritable("an array whose length is not constant");
        return listing_.line(fmt::format("(void)&(*(global uchar(*)[{}][2])0)[{}][1];",
                                         std::max<std::uint64_t>(length->getZExtValue(), 1),
                                         length->isZero() ? "1" : argument(0)));
    }

    const std::optional<BuiltIn> function = parse_built_in(llvm::demangle(symbol));
    if (!function)
        unwritable(fmt::format("the call of '{}', which has no body and is not a built-in,", symbol));
    if (function->name == "wait_group_events") {
        // Events lie 8 bytes apart in the IR, whatever their size on the device.
        const std::string i = listing_.name("i");
        listing_.line(fmt::format("for (long {0} = 0; {0} < (int){1}; ++{0}) {{", i, argument(0)));
        write_wait('*' + address(call.getArgOperand(1)).plus("8 * " + i).to("event_t"));
        return listing_.line("}");
    }
    const bool takes_image =
        !function->arguments.empty() && function->arguments[0].type.find(" image") != std::string::npos;
    assign(&call, takes_image ? image_call(call, *function) : built_in_call(call, *function));
}

}  // namespace pixvet
