#pragma once

#include <set>

#include "compiler/passes/unit.hpp"

// How values differ among the neighbouring work-items of a row.

namespace pixvet::lower {

using ValueSet = std::set<const Value*>;

/// The roots and all that is computed from them, but not by way of those in `same`.
ValueSet dependants_of(ValueSet roots, const ValueSet& same = {});

/// The values that may differ within a row, if no branch does. Those in `same` are known not to, and those in
/// `also` to.
ValueSet varying_values(Function& function, const ValueSet& same, const ValueSet& also = {});

/// What an integer's low 32 bits grow by from one work-item to the next, if that is plain to see.
std::optional<std::int64_t> stride_of(Value* value, const ValueSet& varying);

/// Whether that is 1 or -1.
bool has_unit_stride(Value* value, const ValueSet& varying);

}  // namespace pixvet::lower
