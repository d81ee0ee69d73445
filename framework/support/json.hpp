#pragma once

#include <nlohmann/json.hpp>

namespace pixvet {

/// Its keys stay in the order in which they were added.
using Json = nlohmann::ordered_json;

}  // namespace pixvet
