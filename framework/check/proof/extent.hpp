#pragma once

#include <cstddef>
#include <map>
#include <span>

#include "check/model/terms.hpp"

namespace pixvet {

/// The bytes of the memory objects that no kernel writes, by their places in a summary.
using KnownObjects = std::map<int, std::span<const std::byte>>;

/// The object that an Op::memory term is read from, if that never changes during a launch. Else negative.
inline int unchanging_object(const Term& term) {
    return term.value < 0 ? static_cast<int>(-1 - term.value) : -1;
}

/// A range that holds every value of `target` for which `condition` is true. It is narrower than the one in
/// `ranges`, since each choice that leads to the value is followed on its own, as a mirrored border needs.
Range extent_of(const Terms& terms, TermId target, TermId condition, std::vector<Range> ranges,
                const KnownObjects& known);

}  // namespace pixvet
