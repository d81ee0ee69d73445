#pragma once

#include "device/out_of_memory.hpp"
#include "runtime/tile/tiled_pipeline.hpp"

namespace pixvet {

/// For a job that the device has had no room for, whole or in tiles: the same in less memory, which is noted
/// in `tiles`. What the failed attempt held must have been let go of. Throws `failure`, with the reason as a
/// note, if the tiles are forced, if they can get no smaller, or if the chain cannot be tiled.
std::unique_ptr<TiledPipeline> with_less_memory(Runner& runner, const Chain& chain,
                                                const std::vector<ImageInfo>& inputs,
                                                const RunSettings& settings, TileSettings& tiles,
                                                const OutOfMemory& failure);

}  // namespace pixvet
