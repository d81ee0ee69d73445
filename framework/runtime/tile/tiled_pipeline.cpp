#include "runtime/tile/tiled_pipeline.hpp"

#include <cstring>

#include "device/device.hpp"
#include "graph/conversions.hpp"
#include "runtime/pipeline.hpp"
#include "runtime/tile/row_ring.hpp"
#include "runtime/tile/tile_runner.hpp"
#include "support/parallel.hpp"

namespace pixvet {
namespace {

std::vector<Size> sizes_in(const Chain& chain, const std::vector<ImageInfo>& inputs) {
    std::vector<Size> sizes;
    for (const auto& [label, info] : images_of(chain, inputs)) sizes.push_back(info.size);
    return sizes;
}

Capacity capacity_of(Runner& runner) {
    const DeviceLimits& limits = runner.device().limits();
    // The rest is for tables, copies between kinds of storage, and the driver.
    return {limits.image_size, limits.allocation_bytes, runner.device_info().memory_bytes / 4 * 3};
}

bool is_beyond(Size size, const Capacity& capacity) {
    return size.width > capacity.image_size.width || size.height > capacity.image_size.height;
}

/// Without planning, and so with room for each filter's temporaries in four floats.
bool surely_fits(const std::vector<Size>& sizes, const Capacity& capacity) {
    constexpr std::int64_t temporaries = 4;
    std::int64_t bytes = 0;
    for (const Size size : sizes) {
        const auto most =
            static_cast<std::int64_t>(Storage(Storage::buffer, {size, Layout::rgba, Depth::f32}).bytes());
        if (is_beyond(size, capacity) || most > capacity.allocation_bytes) return false;
        bytes += temporaries * most;
    }
    return bytes <= capacity.memory_bytes;
}

/// Whether the checker would admit each launch within the device's real limits.
bool is_within_limits(const WholePlan& plan, const Capacity& capacity) {
    for (const ScheduledStage& stage : plan.schedule.stages) {
        for (const WrittenLaunch& written : stage.launches) {
            for (const MemoryUse& use : uses_of(written.checked)) {
                const auto* storage = std::get_if<Storage>(&plan.memory[number_of(use.memory)]);
                if (storage != nullptr &&
                    ((kind_of(use.memory) == Storage::image && is_beyond(storage->size, capacity)) ||
                     std::cmp_greater(storage->bytes(), capacity.allocation_bytes)))
                    return false;
            }
        }
    }
    return true;
}

/// A CPU's regions are to stay in its last cache, and a GPU's to hide the cost of a launch.
std::int64_t preferred_bytes(const Runner& runner, const Capacity& capacity) {
    const std::int64_t mebibytes = runner.device_info().kind == DeviceInfo::gpu ? 256 : 32;
    return std::min(mebibytes << 20, capacity.memory_bytes / 4);
}

template <class Byte>
std::pair<std::uintptr_t, std::uintptr_t> addresses_of(const BasicView<Byte>& view) {
    const auto top = reinterpret_cast<std::uintptr_t>(view.data);
    const auto bottom = reinterpret_cast<std::uintptr_t>(view.row(view.info.size.height - 1));
    return {std::min(top, bottom), std::max(top, bottom) + view.info.row_bytes()};
}

bool may_share_memory(const ImageView& input, const MutableView& output) {
    return addresses_of(input).first < addresses_of(output).second &&
           addresses_of(output).first < addresses_of(input).second;
}

bool has_guards(const BoundsInference& inference) {
    return std::ranges::any_of(inference.launches(),
                               [](const TiledLaunch& one) { return !one.checked->guards().empty(); });
}

}  // namespace

struct TiledPipeline::State {
    /// Returns false if the whole images are better.
    bool choose(Runner& runner, const TileSettings& wanted, const Capacity& capacity, bool streams) {
        const bool may_be_whole =
            !wanted.tile && is_within_limits(plan, capacity) &&
            std::ranges::all_of(plan.schedule.inputs, [&](const StoredImage& input) {
                return !wanted.held_pixels || Rect::of(input.info.size).area() <= *wanted.held_pixels;
            });
        const auto choose_for = [&](Cut cut) {
            inference.emplace(runner, plan, std::move(cut));
            RegionLayout whole(plan, *inference);
            whole.hold_whole_images();
            if (may_be_whole && !streams && whole.excess(capacity).empty()) return false;
            choice =
                choose_tiles(plan, *inference,
                             {capacity, preferred_bytes(runner, capacity), wanted.held_pixels}, wanted.tile);
            return true;
        };
        // Forced tiles are those of the outputs. Otherwise a tail is large only if a small one is no help.
        const auto cut_within = [&](std::int64_t bytes) {
            return wanted.tile ? Cut(plan) : Cut(plan, std::min(bytes, capacity.memory_bytes / 4));
        };
        const Cut small = cut_within(std::int64_t{64} << 20);
        const Cut large = cut_within(std::int64_t{1} << 30);
        try {
            return choose_for(small);
        } catch (const RefusedError&) {
            if (may_be_whole) return false;
            if (large.head == small.head) throw;
        }
        return choose_for(large);
    }

    void describe() {
        tiling = {choice->grid.tile(), {choice->grid.columns(), choice->grid.rows()}};
        for (const Allocation& allocation : tiles->schedule().memory)
            if (const auto* storage = std::get_if<Storage>(&allocation))
                tiling.device_bytes += static_cast<std::int64_t>(storage->bytes());
        const auto hold = [&](const ImageInfo& info, int rows) {
            tiling.host_bytes +=
                static_cast<std::int64_t>(info.row_bytes()) * std::min(rows, info.size.height);
        };
        for (std::size_t i = 0; i < choice->inputs.size(); ++i) {
            tiling.regions.push_back(choice->layout.size(number_of(plan.schedule.inputs[i].memory)));
            hold(plan.schedule.inputs[i].info, choice->inputs[i].most_held());
        }
        for (std::size_t i = 0; i < plan.schedule.outputs.size(); ++i)
            hold(plan.schedule.outputs[i].info, output_rows(i));
        if (has_tail())
            for (const StoredImage& target : inference->cut().targets)
                hold(target.info, target.info.size.height);
    }

    bool has_tail() const { return inference->cut().has_tail(); }

    /// Those of the row of tiles that is being made, and of the one that is being written.
    int output_rows(std::size_t output) const {
        if (has_tail()) return plan.schedule.outputs[output].info.size.height;
        return static_cast<int>(
            std::min<std::int64_t>(2 * (choice->grid.regions(0, 0)[output].bottom + 1), NDRange::most_items));
    }

    void run_row(int row, std::span<const ImageView> inputs, std::span<const MutableView> outputs) {
        for (int column = 0; column < choice->grid.columns(); ++column)
            tiles->run(column, row, inputs, outputs);
    }

    WholePlan plan;
    std::optional<BoundsInference> inference;
    std::optional<TileChoice> choice;
    std::optional<TileRunner> tiles;
    Tiling tiling;
    std::map<std::size_t, Image> spares;  // by output, for those that cannot be written at once
};

std::unique_ptr<TiledPipeline> TiledPipeline::if_needed(Runner& runner, const Chain& chain,
                                                        const std::vector<ImageInfo>& inputs,
                                                        const RunSettings& settings,
                                                        const TileSettings& tiles) {
    const Capacity capacity = tiles.capacity.value_or(capacity_of(runner));
    const bool streams = tiles.held_pixels && is_worth_streaming(chain, inputs);
    if (!tiles.tile && !streams && surely_fits(sizes_in(chain, inputs), capacity)) return nullptr;

    auto state = std::make_unique<State>();
    state->plan = plan_whole(runner, chain, inputs, settings);
    if (!state->choose(runner, tiles, capacity, streams)) return nullptr;
    state->tiles.emplace(runner, state->plan, *state->inference, *state->choice, settings);
    state->describe();
    return std::unique_ptr<TiledPipeline>(new TiledPipeline(std::move(state)));
}

TiledPipeline::TiledPipeline(std::unique_ptr<State> state) : state_(std::move(state)) {}
TiledPipeline::~TiledPipeline() = default;

const Schedule& TiledPipeline::schedule() const {
    return state_->tiles->schedule();
}

const Tiling& TiledPipeline::tiling() const {
    return state_->tiling;
}

void TiledPipeline::set_frame(std::uint64_t frame) {
    state_->tiles->set_frame(frame);
}

void TiledPipeline::start_timing() {
    state_->tiles->start_timing();
}

const std::vector<std::vector<double>>& TiledPipeline::milliseconds() const {
    return state_->tiles->milliseconds();
}

void TiledPipeline::stream(const std::vector<RowSource>& inputs, const std::vector<RowSink>& outputs) {
    const TileChoice& choice = *state_->choice;
    const Schedule& whole = schedule();
    const int rows = choice.grid.rows();
    std::vector<RowRing> sources;
    std::vector<RowRing> results;
    std::vector<ImageView> from;
    std::vector<MutableView> to;
    from.reserve(whole.inputs.size());
    to.reserve(whole.outputs.size());
    for (std::size_t i = 0; i < whole.inputs.size(); ++i)
        from.push_back(sources.emplace_back(whole.inputs[i].info, choice.inputs[i].most_held()).view());
    for (std::size_t i = 0; i < whole.outputs.size(); ++i)
        to.push_back(results.emplace_back(whole.outputs[i].info, state_->output_rows(i)).view());

    // The rows that no tile needs are read too, since they may be damaged.
    const auto read_for = [&](int row) {
        for (std::size_t i = 0; i < sources.size(); ++i)
            sources[i].pass_until(row < rows ? choice.inputs[i].end[row] : whole.inputs[i].info.size.height,
                                  inputs.at(i));
    };
    const auto write = [&](int row) {
        for (std::size_t i = 0; i < results.size(); ++i)
            results[i].pass_until(row < rows ? static_cast<int>(choice.grid.regions(0, row)[i].bottom)
                                             : whole.outputs[i].info.size.height,
                                  outputs.at(i));
    };
    read_for(0);
    for (int row = 0; row < rows; ++row) {
        auto reading = start_thread([&] {
            if (row + 1 < rows) read_for(row + 1);
        });
        auto writing = start_thread([&] {
            if (row > 0 && !state_->has_tail()) write(row - 1);
        });
        state_->run_row(row, from, to);
        reading.get();
        writing.get();
    }
    read_for(rows);
    state_->tiles->run_tail(from, to);
    write(rows);
}

void TiledPipeline::run(std::span<const ImageView> inputs, std::span<const MutableView> outputs) {
    for (std::size_t i = 0; i < inputs.size(); ++i) require_match(inputs[i], schedule().inputs.at(i));
    std::vector<MutableView> to;
    for (const MutableView& output : outputs) {
        require_match(output, schedule().outputs.at(to.size()));
        const auto is_shared = [&](const ImageView& input) { return may_share_memory(input, output); };
        if (!has_guards(*state_->inference) && std::ranges::none_of(inputs, is_shared)) {
            to.push_back(output);
            continue;
        }
        to.push_back(state_->spares.try_emplace(to.size(), output.info).first->second);
        to.back().order = output.order;
    }
    for (int row = 0; row < state_->choice->grid.rows(); ++row) state_->run_row(row, inputs, to);
    state_->tiles->run_tail(inputs, to);
    for (std::size_t i = 0; i < to.size(); ++i)
        for (int y = 0; y < to[i].info.size.height && to[i].data != outputs[i].data; ++y)
            std::memcpy(outputs[i].row(y), to[i].row(y), to[i].info.row_bytes());
}

bool is_worth_streaming(const Chain& chain, const std::vector<ImageInfo>& inputs) {
    constexpr std::int64_t most_pixels = std::int64_t{1} << 26;
    return std::ranges::any_of(sizes_in(chain, inputs),
                               [](Size size) { return Rect::of(size).area() > most_pixels; });
}

}  // namespace pixvet
