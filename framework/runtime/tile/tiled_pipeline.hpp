#pragma once

#include <functional>
#include <memory>
#include <span>

#include "runtime/tile/region_layout.hpp"

namespace pixvet {

/// Fills the span with an input's next rows from the top: a whole number of them, with no padding. It is
/// asked for every row, on any one thread at a time.
using RowSource = std::function<void(std::span<std::byte>)>;
/// Takes an output's next rows likewise.
using RowSink = std::function<void(std::span<const std::byte>)>;

struct TileSettings {
    std::optional<Size> tile;  ///< forces tiles of this size, in pixels of the largest output
    /// Is set if the images come from files and go to files, so that tiles also save the host's memory: the
    /// most pixels of an input that may be there at once.
    std::optional<std::int64_t> held_pixels;
    std::optional<Capacity> capacity;  ///< in place of the device's
};

/// How a chain is cut up.
struct Tiling {
    Size tile;                      ///< of the outputs, or of what the tiles leave for a tail
    Size count;                     ///< of tiles across and down
    std::vector<Size> regions;      ///< what the device holds of each input: a tile and its halo
    std::int64_t device_bytes = 0;  ///< of all the regions
    std::int64_t host_bytes = 0;    ///< of the rows that are held while streaming
};

/// A chain that is ready to run tile by tile on images of given sizes and formats, with the pixels that a
/// Pipeline would give. It throws as a Pipeline does. The runner must outlive it.
class TiledPipeline {
public:
    /// Null if the job is one for a Pipeline: tiles are not forced, and it fits the device and either is not
    /// worth streaming or cannot be tiled. For small images, that takes microseconds. Throws RefusedError,
    /// naming the stage and the cause, if tiles are needed and the chain cannot be tiled.
    static std::unique_ptr<TiledPipeline> if_needed(Runner& runner, const Chain& chain,
                                                    const std::vector<ImageInfo>& inputs,
                                                    const RunSettings& settings, const TileSettings& tiles);
    TiledPipeline(const TiledPipeline&) = delete;
    TiledPipeline& operator=(const TiledPipeline&) = delete;
    ~TiledPipeline();

    /// Its images have their whole sizes, and its memory those of the regions.
    const Schedule& schedule() const;
    const Tiling& tiling() const;

    void set_frame(std::uint64_t frame);

    /// From now on, adds up the milliseconds of each step of each stage, which slows a run.
    void start_timing();
    const std::vector<std::vector<double>>& milliseconds() const;

    /// There is a source for each of the schedule's inputs, and a sink for each output. They are called while
    /// the device works, and only the rows that later tiles need are held. Sinks may have had some of their
    /// rows if this throws.
    void stream(const std::vector<RowSource>& inputs, const std::vector<RowSink>& outputs);

    /// An output may be the memory of an input, and none is touched if a guard stops the run.
    void run(std::span<const ImageView> inputs, std::span<const MutableView> outputs);

private:
    struct State;

    explicit TiledPipeline(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

/// Whether one of the chain's images is so large that files are better streamed, on any device. Throws as
/// FilterUse::stage() does.
bool is_worth_streaming(const Chain& chain, const std::vector<ImageInfo>& inputs);

}  // namespace pixvet
