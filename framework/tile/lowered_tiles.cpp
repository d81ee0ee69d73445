#include "tile/lowered_tiles.hpp"

#include "run/dispatch.hpp"

namespace pixvet {

Launch LoweredTiles::launch_for(const Window& items, const std::vector<Window>& windows) {
    group_.items = items;
    for (LoweredImage& image : group_.images) image.stored = windows[number_of(image.memory)];
    return group_.launch(*kernel_, *device_);
}

void LoweredTiles::hold(const Window& items, const std::vector<Window>& windows) {
    Launch launch = launch_for(items, windows);
    const Extent range = launch.range->global;
    if (!largest_ || range[0] * range[1] > largest_->range->global[0] * largest_->range->global[1])
        largest_ = std::move(launch);
    for (const int axis : {0, 1}) range_[axis] = std::max(range_[axis], range[axis]);
}

CheckedLaunch LoweredTiles::admit() const {
    Launch launch = largest_.value();
    // Work-items beyond a tile's own range find nothing to do.
    std::ranges::transform(range_, *launch.range->local, launch.range->global.begin(), round_up);
    for (const std::string& name : group_.moving_arguments(launch))
        std::get<NumberArgument>(launch.arguments.at(name)).lanes.clear();
    try {
        return admit_lowered(*kernel_, launch);
    } catch (const InputError& error) {
        throw RefusedError(std::string("cannot be tiled, since ") + error.what());
    }
}

void LoweredTiles::move(Dispatch& dispatch, const Window& items, const std::vector<Window>& windows) {
    const Launch launch = launch_for(items, windows);
    for (const std::string& name : group_.moving_arguments(launch))
        dispatch.set_number(name, *launch.find<NumberArgument>(name));
}

}  // namespace pixvet
