#pragma once

#include <string_view>

#include "compiler/frontend/facts.hpp"

namespace pixvet {

/// If `comment` is `// pixvet: ignore RULE[, RULE]`, adds its suppressions to `facts`, or a warning for what
/// cannot be read. One that `is_alone` on its line applies to the next.
/// A contract is kept for later, with its `place`.
void read_comment(std::string_view comment, const Location& where, unsigned place, bool is_alone,
                  SourceFacts& facts);

}  // namespace pixvet
