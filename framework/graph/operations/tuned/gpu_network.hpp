#pragma once

#include <pixvet/image.hpp>
#include <string>

namespace pixvet::operations {

/// The NETWORK of kernels/tuned/gpu_median.cl: statements that find the median of each square of an odd
/// `side`, from 3 up, for a tile of neighbouring squares, which share what they can. Of the values that could
/// be found by adding and subtracting instead of comparing, `percent_by_sum` are.
std::string median_network(int side, Size tile, int percent_by_sum);

}  // namespace pixvet::operations
