#pragma once

#include "compiler/passes/unit.hpp"

namespace pixvet::lower {

struct PixelFunction {
    Function* function = nullptr;
    /// Then it has just one store to each output, at (x, y), and those come last.
    bool writes_own_pixel = false;
    bool interpolates = false;
};

/// Of one part's kernel, with its samplers, formats and vectors lowered.
PixelFunction make_pixel_function(Unit& unit, int part);

/// Has `reader` compute each pixel that it loads from the one image which `writer` stores. One that is not
/// written is 0.
void inline_writer(Function& writer, Function& reader);

}  // namespace pixvet::lower
