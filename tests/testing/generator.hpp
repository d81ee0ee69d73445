#pragma once

#include <pixvet/image.hpp>
#include <random>
#include <string>

namespace pixvet::testing {

/// A kernel that is safe for every size. It takes one image twice, since a port has only one kind of
/// coordinates.
struct Generated {
    std::string source;
    std::string options;    ///< for its filter, each after a colon
    bool is_exact = false;  ///< it works in integers
    bool interpolates = false;
};

enum class Reach { own_pixel, anywhere };

/// `turn` goes through the ways to read, so that a few kernels in a row have them all. Floats are combined so
/// that no rounding error is magnified.
Generated generate_kernel(std::mt19937& random, int turn, Reach reach, Depth depth);

}  // namespace pixvet::testing
