#pragma once

#include "check/proof/prover.hpp"

namespace pixvet {

/// A bound on the iterations of all the work-items together, where a kernel's body counts as one. It is
/// infinite unless each loop is proven to end: it has a counter that moves one way, and cannot wrap.
double most_iterations(const Prover& prover);

}  // namespace pixvet
