#pragma once

#include "compiler/passes/unit.hpp"

namespace pixvet::lower {

/// What the passes know of a built-in that works lane by lane.
struct LaneFunction {
    enum Kind {
        plain,
        relation,         ///< it gives 1 for a scalar, and -1 in a lane
        one_instruction,  ///< in vectors of doubles too
        transcendental,   ///< its rounding is the driver's to choose
    };

    Kind kind = plain;
    int cost = 1;  ///< roughly, in instructions on a CPU's vectors
    /// It has no step, which could magnify an error of one ulp.
    bool is_continuous = false;
    /// One that LLVM folds exactly, which stands for it until the end.
    llvm::Intrinsic::ID intrinsic = llvm::Intrinsic::not_intrinsic;
};

/// Null for any other built-in. A `native_` or `half_` function is known by its plain name.
const LaneFunction* lane_function(llvm::StringRef name);
/// Null for anything but a call of such a built-in, or of its intrinsic.
const LaneFunction* lane_function(const Instruction& instruction);

/// The built-in that an intrinsic stands for; else empty.
std::string built_in_for(llvm::Intrinsic::ID intrinsic);

/// Of any instruction that touches no memory, as for a LaneFunction.
int vector_cost(Instruction& instruction);

}  // namespace pixvet::lower
