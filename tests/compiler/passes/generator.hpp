#pragma once

#include <pixvet/image.hpp>
#include <string>
#include <vector>

// Kernels that are safe for every size, with no race and nothing undefined. A number decides all of one.

namespace pixvet::testing {

/// So many kernels in a row take the same images, and are one build for the driver as they are written.
constexpr int batch_size = 8;

/// It takes one image twice, since a port has only one kind of coordinates.
struct Generated {
    std::string source;
    std::string options;  ///< for its filter, each after a colon
    ImageInfo input;      ///< with no size
    int outputs = 1;
    bool is_exact =
        false;  ///< it works in integers. Floats are combined so that no rounding error is magnified
    bool interpolates = false;
    bool is_pointwise = false;
};

Generated generate_kernel(int number);

/// A kernel that does what any of those in the batch of `number` does. It takes that one's options, and its
/// number as `which`.
std::string generate_batch(int number);

}  // namespace pixvet::testing
