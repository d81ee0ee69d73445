#pragma once

#include <deque>

#include "runtime/borrowing.hpp"
#include "runtime/gateway.hpp"
#include "runtime/tile/tile_plan.hpp"

namespace pixvet {

/// What may differ from one run of a chain to the next.
struct RunState {
    std::uint64_t frame = 0;     ///< what kernels get for a FrameIndex
    float marker = 0;            ///< see RunSettings::marks_outputs. White is 1
    Order packing = Order::rgb;  ///< of all packed buffers
};

/// A schedule's memory and commands on one queue. Its functions throw as the runner's and the device's do.
class LoadedSchedule {
public:
    /// Both must outlive it.
    LoadedSchedule(Runner& runner, TilePlan& tiles)
        : runner_(runner), device_(runner.device()), tiles_(tiles), schedule_(tiles.schedule()) {}

    /// Call it once, and first. It is no part of construction, since nothing may be released if it times out.
    /// `may_repack` is as for a Gateway.
    void set_up(BufferPool& pool, bool may_repack);

    Gateway& input(std::size_t index) { return inputs_.at(index).value(); }
    /// An array goes whole.
    void upload(std::size_t index, const ImageView& view, const ImagePart& part, Order packing);
    /// Of one that is no array.
    Gateway& output(std::size_t index) { return outputs_.at(index).value(); }
    /// By the ids of the schedule.
    DeviceImage& image(MemoryId id) { return images_.at(id); }
    /// Fills the view with an array's first rows, and waits.
    void read_array(MemoryId id, const MutableView& rows);

    /// Gives launches the caller's memory until the device has finished, or with no loans their own again.
    /// `launches` are as a Borrower's.
    void borrow(std::span<const std::optional<Loan>> loans,
                const std::map<std::size_t, CheckedLaunch>& launches);

    /// Posts the tile's steps, of one stage or of all. Those that are `timed` add to milliseconds().
    void post(const Tile& tile, const RunState& state, bool timed, std::optional<std::size_t> stage = {});

    /// Waits for the device. Throws RefusedError if a guard has caught a bad access, and does so again at
    /// each call until the first stage is posted anew.
    void finish();

    /// By stage and step. The device's own time counts, which leaves out the compiling that some drivers do
    /// at a first launch.
    std::vector<std::vector<double>>& milliseconds() { return milliseconds_; }

private:
    struct Command {
        std::size_t stage = 0;
        std::size_t step = 0;
        std::size_t launch = 0;  ///< its place among the launches, or that of the next one
        std::optional<Dispatch> dispatch;
        std::optional<Repack> repack;
        bool is_borrowing = false;
        cl::Event done;
    };

    const Step& step_of(const Command& command) const {
        return schedule_.stages[command.stage].steps[command.step];
    }
    void allocate(BufferPool& pool);
    void add_commands();
    void post(Command& command, const RunState& state, cl::Event* done);
    void add_times();

    Runner& runner_;
    Device& device_;
    TilePlan& tiles_;
    const Schedule& schedule_;
    std::vector<cl::Memory> memory_;   // by the ids of the schedule
    std::vector<cl::Memory> by_plan_;  // by those in the launches
    std::map<MemoryId, DeviceImage> images_;
    std::deque<std::optional<Gateway>> inputs_;
    std::deque<std::optional<Gateway>> outputs_;
    std::deque<Command> commands_;
    std::vector<SharedMemory> written_loans_;
    std::vector<std::vector<double>> milliseconds_;
    std::optional<RefusedError> failure_;  // of the last run
};

}  // namespace pixvet
