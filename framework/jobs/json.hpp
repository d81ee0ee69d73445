#pragma once

#include "check/diagnostic.hpp"
#include "support/json.hpp"
#include "verify/judge.hpp"

namespace pixvet {

/// Bytes that are no UTF-8, as in some file names, become U+FFFD.
std::string text_of(const Json& json);

/// To the standard output.
void print_json(const Json& json);

Json json_of(const Witness& witness);
Json json_of(const Report& report);
Json json_of(const Agreement& agreement);

}  // namespace pixvet
