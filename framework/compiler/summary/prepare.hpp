#pragma once

#include <string>
#include <string_view>

namespace llvm {
class AllocaInst;
class Function;
class MemCpyInst;
class Module;
class Type;
class Value;
}  // namespace llvm

namespace pixvet {

// The names of what preparation leaves in the IR.
/// void(i64 index, i64 length): a subscript. A length of 0 stands for a constant subscript that is outside.
constexpr std::string_view subscript_marker = "pixvet.subscript";
/// void(ptr): keeps a variable in memory.
constexpr std::string_view pin_marker = "pixvet.pin";
/// void(event_t): a wait for one event, as wait_group_events makes for each of its list.
constexpr std::string_view wait_marker = "pixvet.wait";
/// void(...): the numbers that are passed to a helper.
constexpr std::string_view arguments_marker = "pixvet.arguments";
/// The metadata of a sum, difference or product whose overflow is undefined.
constexpr std::string_view signed_mark = "pixvet.signed";
/// The global from which a variable gets its value before it is set.
constexpr std::string_view undefined_source = "pixvet.undefined";

bool is_undefined_source(const llvm::Value* pointer);

/// An integer or a float, or a vector of either.
bool is_numeric(const llvm::Type* type);

/// The copy of constants with which a private array is declared, if it is. That comes before every use.
const llvm::MemCpyInst* initialiser_of(const llvm::AllocaInst& variable);

/// Turns Clang's subscript tests into markers, and keeps LLVM from deleting or folding what might be a fault.
void prepare_module(llvm::Module& module);

/// A copy of the kernel with its helpers inlined and its variables in SSA form, and nothing else optimised.
/// A call is left where inlining it would never end, or make the kernel too large.
llvm::Function& flatten_kernel(llvm::Module& module, const std::string& name);

}  // namespace pixvet
