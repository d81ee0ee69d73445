#pragma once

#include "graph/chain.hpp"
#include "runtime/runner.hpp"

namespace pixvet {

/// How far `outputs` are from those that the use gives with its kernels as written: the largest difference,
/// in code values. A float's code value is 1/65535 of white, or of itself if it is larger. Images are by
/// port.
double distance_from_written(Runner& runner, const FilterUse& use, const std::vector<const Image*>& inputs,
                             const std::vector<Image>& outputs);

}  // namespace pixvet
