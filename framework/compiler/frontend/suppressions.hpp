#pragma once

#include <string_view>

#include "compiler/frontend/facts.hpp"

namespace pixvet {

/// If `comment` is `// pixvet: ignore RULE[, RULE]`, adds its suppressions to `facts`, or a warning for what
/// cannot be read. One that `is_alone` on its line applies to the next.
void read_suppression(std::string_view comment, const Location& where, bool is_alone, SourceFacts& facts);

}  // namespace pixvet
