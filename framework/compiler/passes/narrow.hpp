#pragma once

#include "compiler/passes/uniformity.hpp"

namespace pixvet::lower {

/// Keeps to code values where a channel that is stored is a short sum, a difference, an extreme or a choice
/// of channels of the same depth. The floats would round to the same.
void narrow(Function& function, const ValueSet& varying);

}  // namespace pixvet::lower
