#pragma once

#include <string_view>

#include "check/launch.hpp"

// Arguments as users type them, for `pixvet check` and in chains. Each function throws InputError.

namespace pixvet {

/// Whether it is a whole number of at most 64 bits, decimal or hexadecimal.
bool is_integer_text(std::string_view text);

/// The bits of one lane of `type`. A float is rounded to nearest, but not to infinity.
std::uint64_t parse_lane(std::string_view text, const NumberType& type);

/// Its lanes with commas between, from which parse_lane() gives the same values. They are no halves.
std::string to_string(const NumberArgument& number);

/// COORDS,ADDRESS,FILTER.
Sampler parse_sampler(std::string_view text);
std::string to_string(const Sampler& sampler);

/// `sampler` with the traits that `words` name, which are those of parse_sampler() in any order.
Sampler adjust_sampler(Sampler sampler, const std::vector<std::string_view>& words);

}  // namespace pixvet
