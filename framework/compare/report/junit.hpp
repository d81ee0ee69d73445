#pragma once

#include "compare/report/result.hpp"

namespace pixvet {

/// A JUnit XML file's text.
std::string junit_of(const RunResult& run);

}  // namespace pixvet
