#pragma once

#include <filesystem>

#include "graph/chain_syntax.hpp"
#include "graph/inside.hpp"

// Parameters' values as text.

namespace pixvet {

/// A file starts from `folder`. Throws InputError, with a caret in `chain`.
ParamValue parse_value(std::string_view chain, const ParamBase& param, const Word& word,
                       const std::filesystem::path& folder);

/// What a parameter accepts, such as "an odd number from 1 to 31".
std::string describe_values(const ParamBase& param);

/// A value as help shows it. A text is not quoted.
std::string spell_value(const ParamBase& param, const ParamValue& value);

}  // namespace pixvet
