#pragma once

namespace llvm {
class Function;
}

namespace pixvet {

/// Gives one meaning to all that C leaves undefined in a kernel that flatten_kernel() made, so that no
/// compiler can choose another. Each is among the meanings that the proof allows for:
///
/// - Private variables and arrays start as 0.
/// - A divisor counts as 1 if it is 0, or if the quotient would overflow.
/// - mul24 and mad24 wrap, as the other arithmetic already does.
/// - A float becomes a char or a short by way of an int.
///
/// The instructions that a summary's Origins point to stay.
void define_behaviour(llvm::Function& kernel);

}  // namespace pixvet
