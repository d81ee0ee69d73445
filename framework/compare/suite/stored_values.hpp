#pragma once

#include "compare/report/result.hpp"
#include "compare/suite/suite.hpp"
#include "runtime/pipeline.hpp"

namespace pixvet {

/// As hold_to_file(), for a JSON object of values by name. Those that it leaves out are not compared.
bool hold_to_values(const Case& test, const std::vector<MeasuredValue>& values, bool update,
                    CaseResult& result, CaseImages& images);

}  // namespace pixvet
