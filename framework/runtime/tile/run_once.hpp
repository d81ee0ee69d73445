#pragma once

#include "runtime/tile/tiled_pipeline.hpp"

namespace pixvet {

/// The chain's outputs, from a FittedPipeline. Throws as that does.
std::vector<Image> run_once(Runner& runner, const Chain& chain, const std::vector<const Image*>& inputs,
                            const RunSettings& settings, const TileSettings& tiles = {},
                            std::uint64_t frame = 0);

}  // namespace pixvet
