#pragma once

#include <llvm/IR/InstrTypes.h>

#include <optional>
#include <string>

namespace pixvet {

/// The text of a string literal, if the pointer is to the start of one.
std::optional<std::string> string_at(const llvm::Value* pointer);

/// Whether a call of printf reads only string literals. A driver finds each argument by the conversions
/// before it, so up to the last %s all must match theirs.
bool prints_only_literals(const llvm::CallBase& call);

}  // namespace pixvet
