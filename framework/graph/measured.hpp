#pragma once

#include <pixvet/engine.hpp>

#include "graph/chain.hpp"
#include "support/json.hpp"

// The values that the filters of a chain measure.

namespace pixvet {

/// A WriteOnlyArray of one use.
struct ValuePort {
    std::string name;  ///< its label if it has one, else the port's name, with a number if that is taken
    std::size_t use = 0;
    std::size_t port = 0;
    bool is_list = false;  ///< another value counts its rows
};

std::vector<ValuePort> value_ports(const Chain& chain);

/// Nothing if that is the label of a picture.
std::optional<ValuePort> value_labelled(const Chain& chain, const std::string& label);

/// Makes the value of that name an output of the chain, if there is one and it has no label. Any other
/// output stays.
void make_output(Chain& chain, const std::string& name);

/// Does so for each value that is printed, so that a comparison of the outputs leaves none out.
Chain with_values_as_outputs(Chain chain);

/// Makes the output with that label none.
void drop_output(Chain& chain, const std::string& label);

/// A number, or nested lists. JSON has no NaN and no infinity, so those are the texts "nan", "inf" and
/// "-inf".
Json json_of(const Value& value);
Json json_of(const ByLabel<Value>& values);

/// Such as "3" or "0.5 1.0 | 2.0 4.0". Only the first `most` numbers are shown.
std::string to_text(const Value& value, std::size_t most = 48);

}  // namespace pixvet
