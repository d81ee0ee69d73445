#pragma once

#include "device/memory.hpp"
#include "runtime/dispatch.hpp"

namespace pixvet {

/// Copies pixels between two buffers on a device, with another count or order of channels. Each count means
/// what it does to pack_row(). Its functions throw as the runner's and the device's do.
class Repack {
public:
    /// Builds the kernel. The runner must outlive this.
    Repack(Runner& runner, Size size, Depth depth, int from_channels, int to_channels);

    /// Posts it, at most once before each submission. `swaps` exchanges red and blue. `done` may be null.
    void enqueue(const BufferRows& from, const BufferRows& to, bool swaps, cl::Event* done = nullptr);

private:
    Runner& runner_;
    Size size_;
    Depth depth_;
    const ReadyKernel& kernel_;
    Launch given_;  // the last, without its range
    std::optional<CheckedLaunch> checked_;
    std::optional<Dispatch> dispatch_;
};

}  // namespace pixvet
