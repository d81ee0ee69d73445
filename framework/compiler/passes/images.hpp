#pragma once

#include "compiler/passes/unit.hpp"

namespace pixvet::lower {

/// Lowers the samplers and formats of the image built-ins, down to loads and stores of channels. Returns
/// whether any read is linear.
bool inline_image_calls(Unit& unit, Function& function);

/// A channel is scaled to 0..1 with one multiplication, which may be an ulp off. This asks for correct
/// rounding if a step, such as a threshold, might magnify that ulp, or a float be stored with it.
void choose_decoding(Function& function);

}  // namespace pixvet::lower
