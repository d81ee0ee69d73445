#pragma once

#include "compiler/passes/memory.hpp"
#include "compiler/passes/uniformity.hpp"

namespace pixvet::lower {

/// Whether a block moves only rows of packed images, and makes each of the three channels of that same
/// channel alone, in one way. A vector may then hold any channel values that are neighbours in memory, so
/// they need no shuffling.
bool treats_channels_alike(const Unit& unit, Function& function, const ValueSet& varying, const Moves& moves);

}  // namespace pixvet::lower
