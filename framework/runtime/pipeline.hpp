#pragma once

#include <functional>
#include <memory>

#include "graph/measured.hpp"
#include "runtime/chain_plan.hpp"
#include "runtime/ends.hpp"
#include "runtime/tile/tiling.hpp"

namespace pixvet {

/// Fills the span with an input's next rows from the top: a whole number of them, with no padding. It is
/// asked for every row, on any one thread at a time.
using RowSource = std::function<void(std::span<std::byte>)>;
/// Takes an output's next rows likewise.
using RowSink = std::function<void(std::span<const std::byte>)>;

/// Its `use` counts the schedule's stages.
struct MeasuredValue : ValuePort {
    Value value;
};

/// A chain that is ready to run on images of given sizes and formats: checked, built and allocated. It works
/// in tiles if the images do not fit, and in smaller ones for as long as the device runs out of memory; the
/// pixels stay the same. The runner must outlive it.
///
/// A failure of the device is a SystemError, and so is a wait that outlasts the runner's timeout. A guard
/// that has caught a bad access, or a loop that the driver has cut short, is a RefusedError. Inputs and
/// outputs count as in the schedule, and one that is not as that says is an InputError.
class Pipeline {
public:
    /// With nothing prepared.
    explicit Pipeline(Runner& runner);
    /// Throws as plan_chain() and prepare() do.
    Pipeline(Runner& runner, const Chain& chain, const std::vector<ImageInfo>& inputs,
             const RunSettings& settings, const TileSettings& tiles = {});
    /// For inputs that are all alike. It keeps the stages.
    Pipeline(Runner& runner, const Chain& chain, const ImageInfo& input, bool optimize);
    Pipeline(const Pipeline&) = delete;
    Pipeline& operator=(const Pipeline&) = delete;
    ~Pipeline();

    /// Goes on to a plan that any runner of the device has made, in as much of the same memory as will serve.
    /// Throws RefusedError if tiles are needed and the chain cannot be tiled.
    void prepare(std::shared_ptr<const ChainPlan> plan, const TileSettings& tiles = {});
    /// Null if nothing is prepared, as after prepare() has failed, or after the smallest tiles have.
    const ChainPlan* plan() const;

    // These change if a run takes smaller tiles.
    const Schedule& schedule() const;
    const std::optional<Tiling>& tiling() const;  ///< nothing for whole images
    const TileSettings& tile_settings() const;

    Runner& runner() const;

    /// What kernels get for a FrameIndex; 0 at first.
    void set_frame(std::uint64_t frame);
    std::uint64_t frame() const;
    /// See RunSettings::marks_outputs. White is 1.
    void set_marker(float value);
    /// Says that the input has the pixels that it had in the last run. That holds for the next run.
    void keep_input(std::size_t input);

    /// From now on, notes the device's own times. That adds no command and no wait.
    void start_timing();
    /// Of the last run, by stage and step.
    const std::vector<std::vector<double>>& milliseconds() const;

    /// An output may be the memory of an input. None is touched if a launch is stopped by a guard or the
    /// timeout.
    void run(std::span<const InputEnd> inputs, std::span<const OutputEnd> outputs);

    /// Whether no launch can be stopped: each needs no guard, and is proven to end well within the timeout.
    bool is_sure_to_end() const;
    /// For such a chain, on whole images that are on the device. It leaves the commands on the queue.
    void run_later(std::span<const InputEnd> inputs, std::span<const OutputEnd> outputs);

    /// The sources and sinks are called while the device works, and only the rows that later tiles need are
    /// held. Sinks may have had some of their rows if this throws.
    void stream(const std::vector<RowSource>& inputs, const std::vector<RowSink>& outputs);

    /// Of the last run, but for the arrays of more than `most_in_a_value` numbers that have no count of rows.
    std::vector<MeasuredValue> download_values();
    static constexpr std::int64_t most_in_a_value = 1 << 18;

    /// Does `work` again, in smaller tiles, for as long as the device runs out of memory.
    void within_memory(const std::function<void()>& work);

    // The parts of a run on whole images, for tools that time or inspect it. They throw RefusedError for
    // tiles.

    /// The image stays on the device for any number of runs.
    void upload(const ImageView& image, std::size_t input = 0);
    /// Enqueues every stage, and does not wait.
    void enqueue();
    /// After a refusal, this and the downloads throw it again until the next run begins.
    void finish();
    /// Uploads all the inputs, runs every stage and waits.
    void run(const std::vector<const Image*>& inputs);
    /// Runs one stage, right after the one before it, and waits. Returns the milliseconds of each of its
    /// steps.
    std::vector<double> run_stage(std::size_t stage);
    /// The outputs of the stage that run_stage() has just run. The settings keep the stages.
    std::vector<Image> download_stage(std::size_t stage);
    // These wait for the run first.
    Image download(std::size_t output = 0);
    void download(const MutableView& image, std::size_t output = 0);

private:
    struct State;

    std::optional<Value> download_value(std::size_t stage, std::size_t port);

    std::unique_ptr<State> state_;
};

/// The chain's outputs. Throws as a Pipeline does.
std::vector<Image> run_once(Runner& runner, const Chain& chain, const std::vector<const Image*>& inputs,
                            const RunSettings& settings, const TileSettings& tiles = {},
                            std::uint64_t frame = 0);

}  // namespace pixvet
