#pragma once

#include <nlohmann/json.hpp>

namespace pixvet {

/// Its keys stay in the order in which they were added.
using Json = nlohmann::ordered_json;

/// It ends in a newline. Bytes that are no UTF-8, as in some file names, become U+FFFD.
inline std::string text_of(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace pixvet
