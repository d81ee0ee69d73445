#pragma once

#include "compare/report/result.hpp"
#include "compare/suite/suite.hpp"
#include "runtime/runner.hpp"

namespace pixvet {

/// As hold_to_file(), for a case that is a recorded launch: runs its kernel as that now is, and compares each
/// image and buffer with what the program had afterwards.
bool replay(const Case& test, Runner& runner, bool update, CaseResult& result, CaseImages& images);

}  // namespace pixvet
