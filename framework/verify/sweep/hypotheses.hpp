#pragma once

#include "graph/chain.hpp"
#include "verify/sweep/pattern.hpp"

namespace pixvet {

/// What a filter's kernels made of some inputs.
struct Observation {
    FilterUse use;
    std::vector<Image> inputs;
    std::size_t port = 0;
    Image output;
    double allowed = 0;  ///< as in Agreement
};

/// Of one size and format, on the pictures of these names in image/noise.hpp. One at least is wrong.
struct Probes {
    Observation noise;
    Observation dark_noise;
    Observation waves;
};

/// Plants each kind of mistake in the reference, before it, after it or both, and gives the patterns of those
/// that then yield the kernels' output.
std::vector<Pattern> patterns_that_fit(const Probes& probes);

}  // namespace pixvet
