#pragma once

#include "check/model/builder.hpp"

namespace pixvet {

/// Adds the terms of `from`, but not its loops or tables. Returns the new id of each.
std::vector<TermId> copy_terms(const Terms& from, Builder& build);

/// Makes the terms and loops of `from` again in an empty builder, which applies its substitution and
/// simplifies. Returns the new id of each term.
std::vector<TermId> rebuild(const Terms& from, Builder& build);

}  // namespace pixvet
