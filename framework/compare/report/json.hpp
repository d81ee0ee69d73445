#pragma once

#include "compare/report/result.hpp"
#include "support/json.hpp"

namespace pixvet {

/// A number that is not finite is null, except in a pixel, where it is "nan", "inf" or "-inf".
Json json_of(const Comparison& comparison);
Json json_of(const CaseResult& result);
Json json_of(const SuiteResult& run);

}  // namespace pixvet
