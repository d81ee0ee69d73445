#pragma once

#include "graph/inside.hpp"

// The values of each LengthParam, which are numbers or the texts of expressions.

namespace pixvet {

/// Throws InputError unless it is an expression of the variables that some filter may have.
void require_length(const std::string& text);

/// The values, with a number for each expression. Throws InputError for one that is outside its limits.
std::vector<ParamValue> with_lengths(const FilterMembers& members, std::vector<ParamValue> values,
                                     const std::vector<ImageInfo>& inputs);

}  // namespace pixvet
