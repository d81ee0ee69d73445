#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "check/program.hpp"
#include "check/proof/formula.hpp"

// What passes between pixvet and its helper program, and is kept in the cache. `pixvet-helper analyse` turns
// a Source into a Program, and `pixvet-helper solve` Formulas into Solutions, from standard input to output.
// `pixvet-helper rewrite` turns a RewriteRequest into a Rewritten. `pixvet-helper survey` and `lower` turn a
// LoweringRequest into a Survey and a Lowered.

namespace pixvet {

/// T is one of those requests and replies.
template <class T>
std::string pack(const T& value);

/// Throws SystemError for bytes that pack() did not make.
template <class T>
T unpack(std::string_view bytes);

}  // namespace pixvet
