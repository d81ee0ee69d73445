#pragma once

#include "compiler/passes/pixel_function.hpp"

namespace pixvet::lower {

/// The function that does many work-items of the interior at once, with no marker left. It returns false, and
/// has written nothing, if they turn out to be too near the border. Sets all of `lowered` but its text.
Function& make_block(Unit& unit, const PixelFunction& pixel, Lowered& lowered);

/// Lowers all of a function's markers, one pixel at a time.
void lower_markers(Unit& unit, Function& function);

}  // namespace pixvet::lower
