#pragma once

#include "compiler/passes/unit.hpp"

namespace pixvet::lower {

using Lanes = std::vector<Value*>;

/// A scalar has one lane.
unsigned lanes_in(const llvm::Type* type);
Lanes lanes_of(Builder& build, Value* value);
Value* joined(Builder& build, const Lanes& lanes);

/// A constant of 32 bits.
Value* floating(Builder& build, double value);

/// With one rounding or two, as the device likes.
Value* multiply_add(Builder& build, Value* a, Value* b, Value* c);

/// The value of a built-in that combines lanes, such as dot or any, in scalars. Null for any other.
Value* across_lanes(Builder& build, llvm::CallInst& call, const std::string& name);

}  // namespace pixvet::lower
