#pragma once

#include "compiler/passes/unit.hpp"

namespace pixvet::lower {

struct PixelFunction {
    Function* function = nullptr;
    /// Then it has just one store to each output, at (x, y), and those come last.
    bool writes_own_pixel = false;
    bool interpolates = false;
};

/// Of the last part, with the others inlined where it reads their images.
PixelFunction make_pixel_function(Unit& unit);

}  // namespace pixvet::lower
