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

/// The file for each of the chain's outputs, from the values of -o. A value that one names becomes an output.
/// If they name only values, or nothing, the outputs that they leave out are none. Else each needs a file.
/// Throws InputError.
std::vector<std::string> match_outputs(Chain& chain, const std::vector<std::string>& outputs);

}  // namespace pixvet
