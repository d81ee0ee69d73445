#pragma once

#include <string>

#include "check/checker.hpp"
#include "compiler/client/guarded.hpp"

namespace pixvet::testing {

/// The kernel named in `source`, as the writer gives it.
Rewritten written(const Source& source);

std::shared_ptr<const Program> analysed(const Source& source);

/// Which launches are run as well as checked. A GPU gets only safe ones.
enum class Run { never, if_safe, unless_unsafe };

/// Expects the written kernel to compile, to have the signature and the verdict of the original, and to leave
/// the same bytes in memory. Returns whether it was run.
bool expect_round_trip(const Source& source, const Launch& launch, Run run);

}  // namespace pixvet::testing
