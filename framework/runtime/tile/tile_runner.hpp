#pragma once

#include <functional>

#include "runtime/tile/region_transfer.hpp"
#include "runtime/tile/tile_choice.hpp"

namespace pixvet {

/// Does tiles on the device, one after another. It throws as a Pipeline does.
class TileRunner {
public:
    /// Proves, builds and allocates all that any tile takes. Its arguments must outlive it.
    TileRunner(Runner& runner, const WholePlan& plan, const BoundsInference& inference,
               const TileChoice& choice, const RunSettings& settings);

    /// Its images have their whole sizes, and its memory those of the regions.
    const Schedule& schedule() const { return schedule_; }

    void set_frame(std::uint64_t frame);

    /// From now on, adds up the milliseconds of each step of each stage.
    void start_timing();
    const std::vector<std::vector<double>>& milliseconds() const { return milliseconds_; }

    /// A view has its image's whole width. If it has fewer rows, it is a ring: row `y` of the image is at `y`
    /// modulo that count. It waits.
    void run(int column, int row, std::span<const ImageView> inputs, std::span<const MutableView> outputs);

    /// After all the tiles. If the cut has a tail, they have written no output, and this writes each whole.
    void run_tail(std::span<const ImageView> inputs, std::span<const MutableView> outputs);

private:
    struct Resources;

    /// A target that is left for a tail. The host collects its tiles, since a launch may spoil the pixels
    /// around its own.
    struct Collected {
        MemoryId allocation = 0;
        Image pixels;
    };

    void run_steps(const TileBounds& bounds, const std::vector<Rect>& regions);
    void upload_inputs(const TileBounds& bounds, const std::vector<Rect>& regions,
                       std::span<const ImageView> inputs);
    DeviceRegion region_in(MemoryId allocation, const Rect& place) const;

    const WholePlan& plan_;
    const BoundsInference& inference_;
    const TileChoice& choice_;
    Schedule schedule_;
    std::vector<Collected> collected_;
    std::vector<std::vector<double>> milliseconds_;
    std::shared_ptr<Resources> resources_;
};

}  // namespace pixvet
