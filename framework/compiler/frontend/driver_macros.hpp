#pragma once

#include "compiler/frontend/facts.hpp"

namespace clang {
class Preprocessor;
}

namespace pixvet {

/// For a source that a driver gets as it is: casts doubt on every kernel if a conditional hangs on a macro
/// that is the driver's to define, since the driver may then compile other lines than are analysed.
void doubt_driver_macros(clang::Preprocessor& preprocessor, const Source& source, SourceFacts& facts);

}  // namespace pixvet
