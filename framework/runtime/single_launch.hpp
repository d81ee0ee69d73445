#pragma once

#include "runtime/runner.hpp"

namespace pixvet {

/// By parameter: an image's pixels with no padding, or a buffer's bytes.
using LaunchData = std::map<std::string, std::vector<std::byte>>;

/// Runs one launch outside any chain, on new memory that begins as `data`, and returns what that then holds.
/// Each image and buffer has a MemoryId, and the first parameter with each id has data. Throws InputError for
/// data of another size, and as a Pipeline does.
LaunchData run_launch(Runner& runner, const CheckedLaunch& checked, LaunchData data);

}  // namespace pixvet
