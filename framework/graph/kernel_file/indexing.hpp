#pragma once

#include "check/summary.hpp"

// What a kernel's indices tell of its range and of the rows of its buffers.

namespace pixvet {

/// Whether the place of an access depends on an id other than the first.
bool asks_second_id(const Summary& summary);

/// The parameter that is the distance between the rows of a pointer's picture: it is named so, and multiplies
/// a row. There is none if a width does that.
std::optional<int> find_pitch(const Summary& summary, int pointer);

}  // namespace pixvet
