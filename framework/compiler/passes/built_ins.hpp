#pragma once

#include <optional>

#include "compiler/backend/spelling.hpp"
#include "compiler/passes/unit.hpp"

namespace pixvet::lower {

/// Nothing for a call of a marker, an intrinsic or a function with a body.
std::optional<BuiltIn> built_in_of(const llvm::CallInst& call);

/// Leaves only built-ins that take scalars and work lane by lane, and lowers the simple ones. Gives up on
/// any other call but a marker's.
void split_built_ins(Function& function);

/// Leaves built-ins in place of the intrinsics that split_built_ins() has used, but for fmuladd.
void name_intrinsics(Function& function);

/// Whether a scalar built-in is left to the driver's form for vectors. Else each lane calls it by itself.
bool has_trusted_vector_form(const llvm::CallInst& scalar);

/// Whether it calls a built-in of one float whose rounding is the driver's to choose, such as exp.
bool is_transcendental(const llvm::CallInst& call);

/// The form of a scalar built-in that takes these vectors.
Value* call_on_vectors(Builder& build, const llvm::CallInst& scalar, llvm::ArrayRef<Value*> arguments);

}  // namespace pixvet::lower
