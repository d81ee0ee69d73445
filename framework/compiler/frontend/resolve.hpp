#pragma once

#include <functional>
#include <string>
#include <vector>

#include "compiler/frontend/facts.hpp"

namespace clang {
class Preprocessor;
}

namespace pixvet {

/// Adds each file that the preprocessor enters to `facts`. The function returned, called once it has
/// finished, gives Program::resolved from the -D options: macros stay as they are, for the driver to expand.
std::function<std::string(const std::vector<std::string>& defines)> watch_preprocessor(
    clang::Preprocessor& preprocessor, SourceFacts& facts);

}  // namespace pixvet
