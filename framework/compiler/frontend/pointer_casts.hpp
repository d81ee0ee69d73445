#pragma once

namespace clang {
class Decl;
}

namespace pixvet {

/// Makes an access through `(float4*)&array[1]` ask for a float4's alignment. Clang would ask only for what
/// it knows the array to have, which no address can then miss, but another compiler may trust the cast. This
/// changes the tree, so call it before code is made.
void trust_pointer_casts(clang::Decl& declaration);

}  // namespace pixvet
