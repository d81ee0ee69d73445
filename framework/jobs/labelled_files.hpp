#pragma once

#include <optional>
#include <string>
#include <vector>

#include "graph/chain.hpp"

namespace pixvet {

/// The file for each of the chain's inputs, from the values of --with. The one without is INPUT's. Throws
/// InputError unless there is just one such, or none if there is no INPUT.
std::vector<std::optional<std::string>> match_inputs(const Chain& chain, const std::vector<std::string>& with,
                                                     bool has_input);

/// The file for each of the chain's outputs, from the values of -o. Throws InputError unless each has one.
std::vector<std::string> match_outputs(const Chain& chain, const std::vector<std::string>& outputs);

}  // namespace pixvet
