#pragma once

#include <map>

#include "graph/chain.hpp"
#include "runtime/runner.hpp"

namespace pixvet {

/// In milliseconds.
struct Measurement {
    double ms = 0;
    double plain_ms = 0;  ///< with every kernel as written
    double copy_ms = 0;
    std::map<std::string, double> peers;  ///< "opencv" and "opencv-opencl", if they can do the job
};

/// Each of the chain's inputs is `input`. Throws RefusedError if an output differs from its reference: wrong
/// pixels get no time.
Measurement measure(Runner& runner, const Chain& typed, const Image& input);

}  // namespace pixvet
