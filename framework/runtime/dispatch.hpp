#pragma once

#include <span>

#include "check/footprint.hpp"
#include "device/device.hpp"
#include "device/pocl_grids.hpp"
#include "runtime/clamp_record.hpp"
#include "runtime/guard_arguments.hpp"
#include "runtime/runner.hpp"

namespace pixvet {

/// The only way to enqueue a kernel: the program that was proven, with the arguments and the range that it
/// was proven for, and with the guards that the proof leaves. Its functions throw as the device's do.
class Dispatch {
public:
    /// `memory` is indexed by MemoryId, and must outlive its use. Throws std::logic_error if an object is not
    /// what the launch says; a buffer may be larger.
    Dispatch(Runner& runner, const CheckedLaunch& checked, std::span<const cl::Memory> memory)
        : Dispatch(runner, checked, memory, nullptr) {}

    /// The kernel is shifted, and the objects hold just the tile's regions.
    Dispatch(Runner& runner, const CheckedTile& tile, std::span<const cl::Memory> memory)
        : Dispatch(runner, tile.whole(), memory, &tile) {}

    /// Goes on to a launch that differs only in its buffers and numbers. Throws std::logic_error if it needs
    /// another program.
    void rebind(const CheckedLaunch& checked, std::span<const cl::Memory> memory);

    /// Goes on to another tile of the launch. Throws std::logic_error unless its regions have the same sizes.
    void move_to(const CheckedTile& tile);

    /// Throws std::logic_error unless the parameter was checked for any value.
    void set_number(const std::string& parameter, const NumberArgument& number);

    /// Gives this value, in place of 0, to each integer that was checked for any value.
    void set_frame(std::uint64_t frame);

    /// Tells a lowered kernel the order of its packed buffers.
    void set_packing(Order order);

    /// Posts it, as Device::post() does. `done` may be null. This must live until Device::finish().
    void enqueue(cl::Event* done) const;

    /// What a guard has caught since the last call. Call it after Device::finish(), and before any use of the
    /// launch's output. Only a kernel file's user can take up the offer of a sampler fix.
    std::optional<RefusedError> take_failure(bool offers_sampler_fix = false) {
        if (clamps_) return clamps_->take_failure(signature_.name);  // a lowered kernel has no guard
        return guards_ ? guards_->take_failure(offers_sampler_fix, tile_ ? tile_->items() : Rect{})
                       : std::nullopt;
    }

private:
    Dispatch(Runner& runner, const CheckedLaunch& checked, std::span<const cl::Memory> memory,
             const CheckedTile* tile);

    void launch(const cl::CommandQueue& queue, cl::Event* done) const;

    Device& device_;
    Signature signature_;
    cl::Kernel kernel_;
    PoclGrids* grids_ = nullptr;
    mutable std::shared_ptr<const cl::Event> last_launch_;  // for those
    NDRange range_;
    const Summary* summary_;
    bool is_written_back_;
    std::optional<cl_uint> bgr_flag_;  // its index
    std::vector<cl::Sampler> samplers_;
    std::vector<std::pair<cl_uint, int>> open_numbers_;  // the index and the bytes of each
    std::optional<GuardArguments> guards_;
    std::optional<ClampRecord> clamps_;
    Launch launch_;
    std::optional<CheckedTile> tile_;
    cl_uint first_of_tile_ = 0;  // the index of the arguments that place it
};

}  // namespace pixvet
