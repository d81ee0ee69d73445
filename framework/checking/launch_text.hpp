#pragma once

#include <pixvet/check.hpp>

#include "check/launch.hpp"
#include "check/signature.hpp"

namespace pixvet {

/// An argument that does not suit the kernel is kept, for the checker to report. Throws InputError for an
/// option that cannot be read.
Launch launch_for(const LaunchOptions& options, const Signature& signature);

/// What gives a launch again. It has a range, and each image a size, a format and an id.
LaunchOptions options_for(const Launch& launch, const Signature& signature);

/// The same as flags of `check`.
std::vector<std::string> flags_for(const Launch& launch, const Signature& signature);

}  // namespace pixvet
