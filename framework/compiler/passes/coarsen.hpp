#pragma once

#include <pixvet/image.hpp>

#include "compiler/passes/unit.hpp"

namespace pixvet::lower {

/// A function that does a block of work-items from (x, y) on, where x is a multiple of the block's width. It
/// loads each pixel at a fixed distance once, and moves up to 16 bytes at a time. Its other loads are left as
/// markers. `interior` always writes its own pixel.
Function& coarsen(Unit& unit, Function& interior, Size block);

}  // namespace pixvet::lower
