#pragma once

#include "compiler/client/lowering.hpp"

namespace pixvet {

/// The request has one part, and no constants.
Survey survey(const LoweringRequest& request);

Lowered lower_kernel(const LoweringRequest& request);

}  // namespace pixvet
