#pragma once

#include <pixvet/check.hpp>

#include "check/diagnostic.hpp"
#include "support/json.hpp"

namespace pixvet {

KernelResult kernel_result(const Report& report, const std::string& file);

Json json_of(const Witness& witness);
Json json_of(const Diagnostic& diagnostic);
Json json_of(const KernelResult& kernel);
/// The same without the file.
Json json_of(const Report& report);
Json sarif_of(const CheckResult& result);

}  // namespace pixvet
