#pragma once

#include "device/out_of_memory.hpp"
#include "runtime/pipeline.hpp"
#include "runtime/tile/tiled_pipeline.hpp"

namespace pixvet {

/// A chain for images in the host's memory. It runs whole if that fits the device, and else in tiles, which
/// get smaller for as long as the device runs out of memory. It throws as a Pipeline and a TiledPipeline do.
/// The runner must outlive it.
class FittedPipeline {
public:
    FittedPipeline(Runner& runner, Chain chain, std::vector<ImageInfo> inputs, const RunSettings& settings,
                   const TileSettings& tiles = {});

    /// In the order of the schedule's.
    const std::vector<StoredImage>& outputs() const { return outputs_; }

    /// Null if it is tiled.
    Pipeline* whole();

    /// What kernels get for a FrameIndex in the next run. It is 0 at first, and each run adds 1.
    std::uint64_t frame = 0;

    void run(std::span<const ImageView> inputs, std::span<const MutableView> outputs);

private:
    void prepare();
    void fall_back(const OutOfMemory& failure);

    Runner& runner_;
    Chain chain_;
    std::vector<ImageInfo> infos_;
    RunSettings settings_;
    TileSettings wanted_;
    TileSettings tiles_;  // with the capacity that is left
    std::vector<StoredImage> inputs_;
    std::vector<StoredImage> outputs_;
    // Neither is there after a fallback has failed, and the next run starts afresh.
    std::unique_ptr<Pipeline> whole_;
    std::unique_ptr<TiledPipeline> tiled_;
};

}  // namespace pixvet
