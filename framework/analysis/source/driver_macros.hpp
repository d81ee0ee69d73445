#pragma once

#include "analysis/source/facts.hpp"

namespace clang {
class Preprocessor;
}

namespace pixvet {

/// For a source that a driver gets as it is: casts doubt on every kernel if a conditional hangs on a macro
/// that only the driver may define, since the driver then compiles other lines than are analysed.
void doubt_driver_macros(clang::Preprocessor& preprocessor, SourceFacts& facts);

}  // namespace pixvet
