// The many ways in which authors say the same thing, each with the slips that it invites.
#pragma once

#include "kernel_builder.hpp"

namespace pixvet::property {

/// The helpers and macros that kernels use. It begins every source.
extern const std::string_view prelude;

/// An image, or a row-major buffer in its place.
struct Surface {
    Expr width;
    Expr height;
    std::function<Statement(const Expr& x, const Expr& y)> access;
};

/// `kind` is that of an input or an output. Valid while the builder lives.
Surface surface(KernelBuilder& builder, Object::Kind kind, Pair size);

/// A new variable for the work-item's place on the axis, of one of the types that authors choose.
Variable position(KernelBuilder& builder, Block& block, int axis);

/// A value that must be below `size`, and not negative.
struct Bound {
    Expr value;
    Expr size;
    bool may_be_negative = false;
};

/// Runs the body where both bounds hold. Where they do not, it may take the `escape`.
Block guard(KernelBuilder& builder, const Bound& x, const Bound& y, const Block& body,
            Flow escape = Flow::return_from_kernel);

/// Brings a coordinate into 0 .. size - 1, by some border policy.
Expr border(KernelBuilder& builder, const Expr& coordinate, const Expr& size);

/// A loop that gives its body each int from `first` to `end` - 1. It may not run right for none.
Statement count(KernelBuilder& builder, const Expr& first, const Expr& end,
                const std::function<Block(const Expr&)>& body);

}  // namespace pixvet::property
