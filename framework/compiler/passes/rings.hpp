#pragma once

#include "compiler/passes/stage.hpp"

namespace pixvet::lower {

/// Storage folding: has the stages, which are in order, keep the request's rings in planes. A ring gets one
/// for each channel that is read, and that holds a float if the readers want one. It adds the stages that
/// copy stored images, and drops those whose pixels nothing reads.
void fold_storage(Unit& unit, std::vector<Stage>& stages);

}  // namespace pixvet::lower
