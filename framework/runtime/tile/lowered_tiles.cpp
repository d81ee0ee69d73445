#include "runtime/tile/lowered_tiles.hpp"

#include "runtime/dispatch.hpp"

namespace pixvet {

Launch LoweredTiles::launch_for(const Rect& items, const std::vector<Rect>& regions) {
    fused_.items = items;
    for (LoweredImage& image : fused_.images) image.stored = regions[number_of(image.memory)];
    return fused_.launch(*kernel_, *device_);
}

void LoweredTiles::hold(const Rect& items, const std::vector<Rect>& regions) {
    Launch launch = launch_for(items, regions);
    const Extent range = launch.range->global;
    if (!largest_ || range[0] * range[1] > largest_->range->global[0] * largest_->range->global[1])
        largest_ = std::move(launch);
    for (const int axis : {0, 1}) range_[axis] = std::max(range_[axis], range[axis]);
}

CheckedLaunch LoweredTiles::admit(Runner& runner) const {
    Launch launch = largest_.value();
    // Work-items beyond a tile's own range find nothing to do.
    std::ranges::transform(range_, *launch.range->local, launch.range->global.begin(), round_up);
    for (const std::string& name : fused_.moving_arguments(launch))
        std::get<NumberArgument>(launch.arguments.at(name)).lanes.clear();
    try {
        return admit_lowered(runner, *kernel_, launch);
    } catch (const RefusedError& error) {
        throw RefusedError(std::string("cannot be tiled, since ") + error.what(), error);
    } catch (const Error& error) {
        throw RefusedError(std::string("cannot be tiled, since ") + error.what());
    }
}

void LoweredTiles::move(Dispatch& dispatch, const Rect& items, const std::vector<Rect>& regions) {
    const Launch launch = launch_for(items, regions);
    for (const std::string& name : fused_.moving_arguments(launch))
        dispatch.set_number(name, *launch.find<NumberArgument>(name));
}

}  // namespace pixvet
