#pragma once

#include <string>
#include <vector>

#include "check/model/range.hpp"

namespace pixvet {

/// The bytes of the arrays whose contents are fixed in the source, little-endian.
using Tables = std::vector<std::string>;

/// A range that holds the value of `term` for all operands from the ranges, which are not empty.
/// Integer operations on single values are exact. A leaf that is no constant may have any value.
Range evaluate(const Term& term, const Range& a, const Range& b, const Range& c, const Tables& tables);

/// The parts of evaluate() for the integer and the floating family.
Range evaluate_integer(const Term& term, const Range& a, const Range& b);
Range evaluate_float(const Term& term, const Range& a, const Range& b);

/// The float of `type` that is next after `value` towards `direction`.
double next_float(double value, double direction, Type type);

/// The value of `type` that is stored as `bits`.
Range decode(std::uint64_t bits, Type type);

}  // namespace pixvet
