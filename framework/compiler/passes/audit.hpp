#pragma once

#include "compiler/passes/unit.hpp"

// A clamp turns a fault of lowering into wrong pixels that are proven safe. A kernel that is audited tells of
// each clamp that moves a live access: one that the kernel as written makes, and not one that is made just in
// case. These functions do nothing unless the request asks for that.

namespace pixvet::lower {

/// A load of this channel gives 1 if the clamp moves the load of its pixel, however that is made, and else 0.
constexpr int audit_channel = -1;

/// For an access that is live wherever the builder is.
void audit_access(const Unit& unit, Builder& build, Value* is_moved);

/// Audits the markers of loads. Call it while they are all live.
void audit_loads(const Unit& unit, Function& function);

/// Leaves one marker, at the exit. A pass that takes both ways of a branch then drops the findings of the
/// wrong way with its values, and a block that declines tells nothing.
void gather_audits(Function& function);

}  // namespace pixvet::lower
