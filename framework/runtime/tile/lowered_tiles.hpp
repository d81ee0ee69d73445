#pragma once

#include "runtime/fusion.hpp"

namespace pixvet {

class Dispatch;

/// The launches of one lowered kernel for all tiles. They differ only in some numbers, so one proof, for any
/// value of those, serves them all.
class LoweredTiles {
public:
    /// Both must outlive this.
    LoweredTiles(const LoweredLaunch& lowered, const DeviceInfo& device)
        : kernel_(&lowered.kernel), fused_(lowered.fused), device_(&device) {}

    /// Makes the range large enough for a tile. `regions` are by the images' numbers.
    void hold(const Rect& items, const std::vector<Rect>& regions);

    /// Throws RefusedError if it is not proven. At least one tile is held.
    CheckedLaunch admit(Runner& runner) const;

    /// Gives the dispatch of that launch the numbers of a tile that is held.
    void move(Dispatch& dispatch, const Rect& items, const std::vector<Rect>& regions);

    bool is_idle() const { return !largest_; }

private:
    Launch launch_for(const Rect& items, const std::vector<Rect>& regions);

    const LoweredKernel* kernel_;
    FusedLaunch fused_;
    const DeviceInfo* device_;
    std::optional<Launch> largest_;
    Extent range_{1, 1, 1};
};

}  // namespace pixvet
