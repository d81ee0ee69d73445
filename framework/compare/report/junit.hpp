#pragma once

#include "compare/report/result.hpp"

namespace pixvet {

/// A JUnit XML file's text.
std::string junit_of(const SuiteResult& run);

}  // namespace pixvet
