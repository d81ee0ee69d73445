#pragma once

#include "graph/chain.hpp"

namespace pixvet {

/// The chain with another value for one parameter, as PreparedChain::set() describes. Throws InputError.
Chain with_value(Chain chain, const std::string& filter, const std::string& parameter,
                 const std::string& value);

}  // namespace pixvet
