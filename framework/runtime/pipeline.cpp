#include "runtime/pipeline.hpp"

#include <fmt/core.h>

#include "device/out_of_memory.hpp"
#include "image/raster.hpp"
#include "runtime/executor.hpp"

namespace pixvet {
namespace {

/// What the whole images take at the least, whatever is fused.
std::int64_t bytes_of_ends(const Schedule& schedule) {
    std::int64_t bytes = 0;
    for (const std::vector<StoredImage>* ends : {&schedule.inputs, &schedule.outputs})
        for (const StoredImage& end : *ends)
            bytes += static_cast<std::int64_t>(end.info.row_bytes()) * end.info.size.height;
    return bytes;
}

}  // namespace

struct Pipeline::State {
    /// All that is on the device, and what that refers to.
    struct Held {
        BufferPool pool;
        std::shared_ptr<const ChainPlan> plan;
        std::unique_ptr<GridExecutor> run;
    };

    Device& device() const { return runner.device(); }

    GridExecutor& grid() const {
        device().require_usable();
        if (!held->run) throw std::logic_error("the pipeline is not prepared");
        return *held->run;
    }

    void clear() const {
        if (held->run && !device().is_idle()) device().settle();
        device().require_usable();
        held->run.reset();
        held->pool.recycle();
    }

    void set_up() const {
        try {
            with_driver([&] {
                held->run = std::make_unique<GridExecutor>(runner, *held->plan, tiles);
                held->run->set_up(held->pool);
            });
        } catch (...) {
            if (device().settle()) held->run.reset();
            throw;
        }
        held->pool.trim();
    }

    /// Quarters the memory until the tiles can be allocated. Throws `failure`, with the reason as a note, if
    /// they are forced, if they can get no smaller, or if the chain cannot be tiled.
    void shrink(const OutOfMemory& failure) {
        const auto despite = [&](std::string_view why) {
            return OutOfMemory(fmt::format("{}\n  note: {}", failure.what(), why));
        };
        if (tiles.tile) throw despite("leave the size of the tiles open to have smaller ones tried");
        if (!tiles.capacity) tiles.capacity = Capacity::of(runner);
        constexpr std::int64_t least_bytes = 16 << 10;
        std::int64_t& room = tiles.capacity->memory_bytes;
        while ((room = std::min(room / 4, bytes_of_ends(held->plan->schedule) / 4 * 3)) >= least_bytes) {
            clear();
            held->pool.trim();
            try {
                return set_up();
            } catch (const RefusedError& refusal) {
                throw despite(
                    fmt::format("the chain cannot run in tiles that take less: {}", refusal.what()));
            } catch (const OutOfMemory&) {
                continue;
            }
        }
        throw failure;
    }

    /// `may_repeat` says whether the work can begin again after a failure.
    void within_memory(const std::function<void()>& work, const std::function<bool()>& may_repeat) {
        for (;;) {
            try {
                return with_driver(std::cref(work));
            } catch (const OutOfMemory& failure) {
                if (!may_repeat()) throw;
                shrink(failure);
            }
        }
    }

    GridExecutor& next_run() const {
        GridExecutor& run = grid();
        run.state.frame = frame;
        run.state.marker = marker;
        run.is_timed = is_timed;
        return run;
    }

    GridExecutor& whole() const {
        if (grid().tiles().tiling())
            throw RefusedError(
                "this needs the chain's whole images on the device, and they are beyond its limits");
        return next_run();
    }

    /// Returns whether all are in the host's memory.
    bool require_ends(std::span<const InputEnd> inputs, std::span<const OutputEnd> outputs) const {
        const bool is_on_host = pixvet::require_ends(inputs, outputs, held->plan->schedule, device());
        if (!is_on_host && grid().tiles().tiling())
            throw InputError(
                "the chain's images are too large for the device, so they are tiled, and must be in the "
                "host's memory");
        return is_on_host;
    }

    Runner& runner;
    std::shared_ptr<Held> held = device().hold(Held{BufferPool(device())});
    TileSettings tiles;
    std::uint64_t frame = 0;
    float marker = 0;
    bool is_timed = false;
    std::vector<bool> kept;  // by input
};

Pipeline::Pipeline(Runner& runner) : state_(std::make_unique<State>(runner)) {}

Pipeline::Pipeline(Runner& runner, const Chain& chain, const std::vector<ImageInfo>& inputs,
                   const RunSettings& settings, const TileSettings& tiles)
    : Pipeline(runner) {
    prepare(plan_chain(runner, chain, inputs, settings), tiles);
}

Pipeline::Pipeline(Runner& runner, const Chain& chain, const ImageInfo& input, bool optimize)
    : Pipeline(runner, chain, std::vector(inputs_of(chain).size(), input),
               {.optimize = optimize, .keeps_stages = true}) {}

Pipeline::~Pipeline() = default;

void Pipeline::prepare(std::shared_ptr<const ChainPlan> plan, const TileSettings& tiles) {
    state_->clear();
    state_->kept.assign(plan->schedule.inputs.size(), false);
    state_->held->plan = std::move(plan);
    state_->tiles = tiles;
    try {
        state_->set_up();
    } catch (const OutOfMemory& failure) {
        state_->shrink(failure);
    }
}

const ChainPlan* Pipeline::plan() const {
    return state_->held->run ? state_->held->plan.get() : nullptr;
}

const Schedule& Pipeline::schedule() const {
    return state_->grid().tiles().schedule();
}

const std::optional<Tiling>& Pipeline::tiling() const {
    return state_->grid().tiles().tiling();
}

const TileSettings& Pipeline::tile_settings() const {
    return state_->tiles;
}

Runner& Pipeline::runner() const {
    return state_->runner;
}

void Pipeline::set_frame(std::uint64_t frame) {
    state_->frame = frame;
}

std::uint64_t Pipeline::frame() const {
    return state_->frame;
}

void Pipeline::set_marker(float value) {
    state_->marker = value;
}

void Pipeline::keep_input(std::size_t input) {
    state_->kept.at(input) = true;
}

void Pipeline::start_timing() {
    state_->is_timed = true;
}

const std::vector<std::vector<double>>& Pipeline::milliseconds() const {
    return state_->grid().loaded().milliseconds();
}

void Pipeline::run(std::span<const InputEnd> inputs, std::span<const OutputEnd> outputs) {
    const std::vector<bool> kept = std::exchange(state_->kept, std::vector(inputs.size(), false));
    const bool is_on_host = state_->require_ends(inputs, outputs);
    // An output may be the memory of an input.
    state_->within_memory([&] { state_->next_run().run(inputs, outputs, kept); },
                          [&] { return is_on_host && !state_->grid().has_written(); });
}

bool Pipeline::is_sure_to_end() const {
    return state_->grid().is_sure_to_end();
}

void Pipeline::run_later(std::span<const InputEnd> inputs, std::span<const OutputEnd> outputs) {
    state_->require_ends(inputs, outputs);
    with_driver([&] { state_->next_run().run_later(inputs, outputs); });
}

void Pipeline::stream(const std::vector<RowSource>& inputs, const std::vector<RowSink>& outputs) {
    std::vector<RowRing> rings;
    for (const StoredImage& input : schedule().inputs) rings.emplace_back(input.info, 1);
    const auto run = [&] {
        for (std::size_t i = 0; i < rings.size(); ++i) {
            const RowNeeds needs = state_->grid().tiles().needs(i);
            if (needs.first[0] < rings[i].first())
                throw SystemError("the device ran out of memory after it had used up a part of the input");
            rings[i].reserve(needs.most_held());
        }
        state_->next_run().stream(rings, inputs, outputs);
    };
    state_->within_memory(run, [&] { return !state_->grid().has_written(); });
}

void Pipeline::within_memory(const std::function<void()>& work) {
    state_->within_memory(work, [&] { return plan() != nullptr && !tiling(); });
}

void Pipeline::upload(const ImageView& image, std::size_t input) {
    GridExecutor& run = state_->whole();
    require_match(image, schedule().inputs.at(input));
    with_driver(
        [&] { run.loaded().upload(input, image, ImagePart::all(image.info.size), run.state.packing); });
}

void Pipeline::enqueue() {
    GridExecutor& run = state_->whole();
    with_driver([&] {
        run.loaded().borrow({}, {});
        run.loaded().post({}, run.state, false);
        state_->device().submit();
    });
}

void Pipeline::finish() {
    with_driver([&] { state_->whole().loaded().finish(); });
}

void Pipeline::run(const std::vector<const Image*>& inputs) {
    for (std::size_t i = 0; i < inputs.size(); ++i) upload(*inputs[i], i);
    enqueue();
    finish();
}

std::vector<double> Pipeline::run_stage(std::size_t stage) {
    GridExecutor& run = state_->whole();
    std::vector<double>& times = run.loaded().milliseconds().at(stage);
    std::ranges::fill(times, 0);
    with_driver([&] {
        run.loaded().borrow({}, {});
        run.loaded().post({}, run.state, true, stage);
    });
    finish();
    return times;
}

std::vector<Image> Pipeline::download_stage(std::size_t stage) {
    GridExecutor& run = state_->whole();
    std::vector<Image> images;
    for (const StoredImage& stored : schedule().stages.at(stage).outputs) {
        Image& image = images.emplace_back(stored.info);
        with_driver([&] {
            if (stored.info.array) return run.loaded().read_array(stored.memory, image);
            run.loaded()
                .image(stored.memory)
                .download(image, ImagePart::all(stored.info.size), run.state.packing);
        });
    }
    return images;
}

std::optional<Value> Pipeline::download_value(std::size_t stage, std::size_t port) {
    const ScheduledStage& scheduled = schedule().stages.at(stage);
    const std::vector<const WriteOnlyImage*>& ports = scheduled.use.members().outputs;
    ImageInfo info = scheduled.outputs.at(port).info;
    Value value{info.array->type, shape_of(info)};
    if (const WriteOnlyArray* counter = ports[port]->as_array->options.rows;
        counter && !value.shape.empty()) {
        const double count =
            download_value(stage, std::ranges::find(ports, counter) - ports.begin()).value().numbers().at(0);
        int& rows = info.array->axes == 1 ? info.size.width : info.size.height;
        value.shape[0] = rows = static_cast<int>(std::clamp<double>(count, 0, rows));
    } else if (Rect::of(info.size).area() > most_in_a_value) {
        return std::nullopt;
    }
    value.bytes.resize(info.row_bytes() * info.size.height);
    if (value.bytes.empty()) return value;
    const MutableView rows{info, value.bytes.data(), static_cast<std::ptrdiff_t>(info.row_bytes())};
    with_driver([&] { state_->grid().loaded().read_array(scheduled.outputs[port].memory, rows); });
    return value;
}

std::vector<MeasuredValue> Pipeline::download_values() {
    Chain chain;
    for (const ScheduledStage& stage : schedule().stages) chain.push_back(stage.use);
    std::vector<MeasuredValue> values;
    for (const ValuePort& port : value_ports(chain))
        if (std::optional<Value> value = download_value(port.use, port.port))
            values.push_back({port, std::move(*value)});
    return values;
}

Image Pipeline::download(std::size_t output) {
    Image image(schedule().outputs.at(output).info);
    download(image, output);
    return image;
}

void Pipeline::download(const MutableView& image, std::size_t output) {
    finish();
    require_match(image, schedule().outputs.at(output));
    GridExecutor& run = state_->whole();
    with_driver([&] {
        if (image.info.array) return run.loaded().read_array(schedule().outputs[output].memory, image);
        run.loaded().output(output).download(image, ImagePart::all(image.info.size), run.state.packing);
    });
}

std::vector<Image> run_once(Runner& runner, const Chain& chain, const std::vector<const Image*>& inputs,
                            const RunSettings& settings, const TileSettings& tiles, std::uint64_t frame) {
    std::vector<ImageInfo> infos;
    std::vector<InputEnd> from;
    for (const Image* input : inputs) {
        infos.push_back(input->info());
        from.emplace_back(ImageView(*input));
    }
    Pipeline pipeline(runner, chain, infos, settings, tiles);
    std::vector<Image> outputs;
    std::vector<OutputEnd> to;
    for (const StoredImage& output : pipeline.schedule().outputs)
        to.emplace_back(MutableView(outputs.emplace_back(output.info)));
    pipeline.set_frame(frame);
    pipeline.run(from, to);
    return outputs;
}

}  // namespace pixvet
