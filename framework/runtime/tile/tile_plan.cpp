#include "runtime/tile/tile_plan.hpp"

#include <algorithm>

namespace pixvet {
namespace {

/// A CPU's regions are to stay in its last cache, and a GPU's to hide the cost of a launch.
std::int64_t preferred_bytes(const Runner& runner, const Capacity& capacity) {
    const std::int64_t mebibytes = runner.device_info().kind == DeviceInfo::gpu ? 256 : 32;
    return std::min(mebibytes << 20, capacity.memory_bytes / 4);
}

bool has_image_worth_streaming(const Schedule& schedule) {
    const auto has_one = [](const std::vector<StoredImage>& images) {
        return std::ranges::any_of(images, is_worth_streaming, &StoredImage::info);
    };
    return has_one(schedule.inputs) ||
           std::ranges::any_of(schedule.stages, has_one, &ScheduledStage::outputs);
}

CheckedTile admit_tile(const TiledLaunch& launch, const Rect& items, const std::vector<Rect>& regions) {
    std::vector<Rect> own(launch.checked->signature().parameters.size());
    for (const ImageParameter& image : launch.images)
        if (!image.is_whole) own[image.index] = regions[image.image];
    return launch.footprints->admit(items, std::move(own));
}

std::vector<ImagePart> all_of_each(const std::vector<StoredImage>& images) {
    std::vector<ImagePart> parts;
    parts.reserve(images.size());
    for (const StoredImage& image : images) parts.push_back(ImagePart::all(image.info.size));
    return parts;
}

}  // namespace

TilePlan::TilePlan(Runner& runner, const ChainPlan& plan, const TileSettings& settings)
    : runner_(runner), plan_(plan), tiles_{placed(plan)} {
    const Capacity capacity = settings.capacity.value_or(Capacity::of(runner));
    const bool may_be_whole =
        !settings.tile && capacity.excess(schedule().memory).empty() &&
        std::ranges::all_of(plan.lowered, [](const auto& launch) { return launch.second.is_whole; }) &&
        std::ranges::all_of(plan.schedule.inputs, [&](const StoredImage& input) {
            return !settings.held_pixels || Rect::of(input.info.size).area() <= *settings.held_pixels;
        });
    const bool streams = settings.held_pixels && has_image_worth_streaming(plan.schedule);
    if ((streams || !may_be_whole) && cut(settings, capacity, may_be_whole)) {
        tiles_ = schedule_tiles(runner, plan, *inference_, *choice_);
        describe();
    } else {
        build_kernels(runner, tiles_.schedule);
    }
    remember(plan.failures, runner);
}

/// Returns false if it cannot be tiled, and need not be.
bool TilePlan::cut(const TileSettings& settings, const Capacity& capacity, bool may_be_whole) {
    const std::vector<StoredImage>& outputs = plan_.schedule.outputs;
    const auto is_array = [](const StoredImage& end) { return end.info.array.has_value(); };
    if (outputs.empty() || std::ranges::any_of(outputs, is_array) ||
        std::ranges::any_of(plan_.schedule.inputs, is_array)) {
        if (may_be_whole) return false;
        throw RefusedError(
            "the chain cannot be tiled, since it has an array at an end, or ends in no picture");
    }
    // Forced tiles are those of the outputs. Otherwise a tail is large only if a small one is no help.
    const auto within = [&](std::int64_t bytes) {
        return settings.tile ? Cut(plan_) : Cut(plan_, std::min(bytes, capacity.memory_bytes / 4));
    };
    const std::array cuts{within(std::int64_t{64} << 20), within(std::int64_t{1} << 30)};
    for (const Cut& cut : cuts) {
        try {
            choice_ = choose_tiles(plan_, inference_.emplace(runner_, plan_, cut),
                                   {capacity, preferred_bytes(runner_, capacity), settings.held_pixels},
                                   settings.tile);
            return true;
        } catch (const RefusedError&) {
            if (may_be_whole) break;
            if (cut.head == cuts.back().head) throw;
        }
    }
    inference_.reset();
    return false;
}

void TilePlan::describe() {
    Tiling& tiling = tiling_.emplace(Tiling{.tile = choice_->grid.tile(),
                                            .count = {choice_->grid.columns(), choice_->grid.rows()},
                                            .device_bytes = bytes_of_images(schedule().memory)});
    const auto hold = [&](const ImageInfo& info, int rows) {
        tiling.host_bytes += static_cast<std::int64_t>(info.row_bytes()) * std::min(rows, info.size.height);
    };
    for (std::size_t i = 0; i < schedule().inputs.size(); ++i) {
        tiling.regions.push_back(choice_->layout.size(number_of(plan_.schedule.inputs[i].memory)));
        hold(schedule().inputs[i].info, needs(i).most_held());
    }
    for (std::size_t i = 0; i < schedule().outputs.size(); ++i)
        hold(schedule().outputs[i].info, rows_held(i));
    for (const StoredImage& target : collected()) hold(target.info, target.info.size.height);
}

Tile TilePlan::tile_of(TileBounds bounds) const {
    Tile tile{.regions = choice_->layout.place(bounds)};
    for (const StoredImage& input : plan_.schedule.inputs)
        tile.inputs.push_back(
            {tile.regions[number_of(input.memory)], bounds.needed[number_of(input.memory)]});
    tile.bounds = std::move(bounds);
    return tile;
}

Tile TilePlan::tile(int column, int row) const {
    if (!choice_) return {all_of_each(schedule().inputs), all_of_each(schedule().outputs)};
    const std::vector<Rect> pixels = choice_->grid.regions(column, row);
    Tile tile = tile_of(inference_->infer(pixels));
    for (const StoredImage& target : inference_->cut().targets)
        tile.made.push_back({tile.regions[number_of(target.memory)], pixels[tile.made.size()]});
    return tile;
}

Tile TilePlan::tail() const {
    Tile tile = tile_of(inference_->tail());
    tile.made = all_of_each(schedule().outputs);
    return tile;
}

RowNeeds TilePlan::needs(std::size_t input) const {
    return choice_ ? choice_->inputs[input] : RowNeeds{{0}, {schedule().inputs[input].info.size.height}};
}

int TilePlan::rows_made(std::size_t output, int row) const {
    if (!collected().empty()) return 0;
    return static_cast<int>(choice_ ? choice_->grid.regions(0, row)[output].bottom
                                    : schedule().outputs[output].info.size.height);
}

int TilePlan::rows_held(std::size_t output) const {
    const int height = schedule().outputs[output].info.size.height;
    return collected().empty()
               ? static_cast<int>(std::min<std::int64_t>(2 * (rows_made(output, 0) + 1LL), height))
               : height;
}

Dispatch TilePlan::dispatch(std::size_t launch, const CheckedLaunch& checked,
                            std::span<const cl::Memory> memory) const {
    const TiledLaunch* whole = choice_ ? &inference_->launches()[tiles_.origins[launch]] : nullptr;
    if (whole == nullptr || whole->kind != TiledLaunch::shifted) return {runner_, checked, memory};
    return {runner_, admit_tile(*whole, {}, choice_->layout.place(inference_->infer({}))), memory};
}

bool TilePlan::move(std::size_t launch, Dispatch& dispatch, const Tile& tile) {
    if (!choice_) return true;
    const std::size_t origin = tiles_.origins[launch];
    const Rect& items = tile.bounds.items[origin];
    if (items.empty()) return false;
    const TiledLaunch& whole = inference_->launches()[origin];
    if (whole.kind == TiledLaunch::shifted) dispatch.move_to(admit_tile(whole, items, tile.regions));
    if (whole.kind == TiledLaunch::lowered) tiles_.lowered.at(origin).move(dispatch, items, tile.regions);
    return true;
}

bool TilePlan::prepares(std::size_t launch, const Tile& tile) const {
    return !choice_ || (tiles_.origins.at(launch) >= inference_->cut().head) == tile.bounds.is_tail;
}

}  // namespace pixvet
