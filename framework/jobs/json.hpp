#pragma once

#include "checking/json.hpp"
#include "verify/judge.hpp"

namespace pixvet {

Json json_of(const Agreement& agreement);

}  // namespace pixvet
