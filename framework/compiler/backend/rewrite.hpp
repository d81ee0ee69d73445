#pragma once

#include "compiler/client/guarded.hpp"

namespace pixvet {

/// Analyses the source as analyse() does, and writes the flattened kernel as OpenCL C.
Rewritten rewrite(const RewriteRequest& request);

}  // namespace pixvet
