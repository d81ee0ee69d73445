#pragma once

#include <map>
#include <string>

namespace pixvet {

using Variables = std::map<std::string, double>;

/// The value of an expression in FFmpeg's arithmetic, which may be a NaN or infinite. Throws InputError if it
/// is none, or has another variable.
double evaluate_expression(const std::string& text, Variables variables);

}  // namespace pixvet
