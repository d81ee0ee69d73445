#pragma once

#include <cstddef>

namespace pixvet::testing {

/// Counts since the program began.
struct Costs {
    int builds = 0;
    int device_allocations = 0;
    int large_host_allocations = 0;  ///< by operator new, of at least 16 KiB
};

Costs costs_so_far();

}  // namespace pixvet::testing
