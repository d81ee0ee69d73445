#pragma once

#include <string>

#include "testing/places.hpp"

namespace pixvet::testing {

/// Kernel files that last as long as a test.
class OwnKernels {
public:
    /// A filter for a chain, whose file holds `source`.
    std::string file_with(const std::string& source);

    /// The same for a kernel that takes `src`, `dst` and `more`. In its body the work-item is at `p`, inside
    /// `dst`, and `s` is a sampler that clamps to the edge.
    std::string kernel(const std::string& more, const std::string& body);

private:
    ScratchFolder folder_;
    int files_ = 0;
};

}  // namespace pixvet::testing
