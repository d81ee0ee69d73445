#pragma once

#include "compiler/passes/unit.hpp"

// Instructions of NVIDIA's GPUs that their compiler does not choose by itself.

namespace pixvet::lower {

/// The start of the name of a function that stands for the instruction which follows. It works on words.
constexpr llvm::StringLiteral ptx_prefix = "px.ptx.";

/// Digit number i of `which` is the byte of the result number i: 0 to 3 of `a`, or 4 to 7 of `b`.
Value* pick_bytes(Builder& build, Value* a, Value* b, unsigned which);

/// exp2 then flushes a denormal result to 0, as OpenCL allows, and takes one instruction in place of four.
void use_plain_exp2(Function& function);

}  // namespace pixvet::lower
