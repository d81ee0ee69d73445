#pragma once

#include <vector>

namespace pixvet::testing {

/// Counts since the program began.
struct Costs {
    int builds = 0;
    int device_allocations = 0;
    int large_host_allocations = 0;  ///< by operator new, of at least 16 KiB
};

Costs costs_so_far();

/// The host's memory of which buffers have been made since the last call.
std::vector<const void*> take_wrapped_memory();

}  // namespace pixvet::testing
