#pragma once

#include <pixvet/image.hpp>
#include <vector>

namespace pixvet::testing {

/// The global size of each kernel that this program has handed to the driver since the last call.
std::vector<Size> take_enqueued_ranges();

}  // namespace pixvet::testing
