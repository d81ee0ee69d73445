#pragma once

#include "compiler/passes/memory.hpp"
#include "compiler/passes/uniformity.hpp"

namespace pixvet::lower {

/// The start of the name of a function that makes a vector of its arguments, or fills one with its only one.
constexpr llvm::StringLiteral vector_maker = "px.vector.";

/// Whether vectorise() can take this function, which has no divergence.
bool can_vectorise(Function& function, const ValueSet& same);

/// Makes the function do `lanes` work-items from (x, y) on, with a vector for each value that varies. A
/// boolean is then a word of zeros or ones, which a comparison gives by way of a sign extension.
/// With several `vectors`, it does that many times as many. It must then have no branch.
void vectorise(Function& function, const ValueSet& same, const RowAccesses& rows, unsigned lanes,
               int vectors = 1);

/// A CPU's driver rounds a scalar's exp or atan otherwise than a vector's. This has each scalar call take a
/// short vector, which is about as fast, so that a pixel is the same in a block and out of one, and so fused
/// and apart.
void round_scalars_as_vectors(Function& function);

}  // namespace pixvet::lower
