#pragma once

#include "check/symbolic/atoms.hpp"

// Numbers for the inputs of an everyday launch. No proof rests on them: they choose among true bounds, and
// tell a requirement that real launches meet from one that only an empty launch does.

namespace pixvet {

/// Values of inputs, by Input::packed().
using Example = std::map<std::int64_t, Wide>;

/// What an input is in an example that says nothing of it.
Wide usual_value(Input input);

/// One that meets the needs, with sizes of some dozens or more, other arguments that are positive where they
/// can be, and buffers that are no larger than they must be. It has the inputs that they name.
std::optional<Example> find_example(const Atoms& atoms, Needs needs);

/// In how many of some sample launches a value is below 0, and in how many above.
struct Signs {
    int negative = 0;
    int positive = 0;
};
Signs signs_of(const Atoms& atoms, const Polynomial& value);

}  // namespace pixvet
