#include "jobs/batch/frames.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <atomic>
#include <limits>
#include <pixvet/error.hpp>

#include "jobs/batch/resource_pool.hpp"
#include "jobs/batch/thread_pool.hpp"
#include "support/descriptor.hpp"

namespace pixvet {
namespace {

/// Lets frames through one at a time, in order.
class Turnstile {
public:
    /// Waits for the frame's turn. Throws ThreadPool::Stop if it will have none.
    template <class Action>
    void pass(std::size_t frame, Action action) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return next_ == frame || is_closed_to(frame); });
        if (is_closed_to(frame)) throw ThreadPool::Stop{};
        lock.unlock();
        action();
        lock.lock();
        ++next_;
        changed_.notify_all();
    }

    void close_from(std::size_t frame) {
        const std::lock_guard lock(mutex_);
        end_ = std::min<std::size_t>(end_, frame);
        changed_.notify_all();
    }

    bool is_closed_to(std::size_t frame) const { return frame >= end_; }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::size_t next_ = 0;
    std::atomic<std::size_t> end_ = std::numeric_limits<std::size_t>::max();
};

struct FrameBuffers {
    std::vector<std::byte> in;
    std::vector<std::byte> out;
};

std::string_view name_of_end(int descriptor, std::string_view standard) {
    return descriptor <= STDOUT_FILENO ? standard : "the stream";
}

/// False if it has waited for a while in vain.
bool has_input(int descriptor) {
    pollfd wanted{.fd = descriptor, .events = POLLIN};
    return poll(&wanted, 1, 100) > 0;
}

/// A source that has stalled must not keep a run that has failed.
void read_frame(int descriptor, std::size_t index, std::span<std::byte> frame, const Turnstile& turns) {
    const std::string_view name = name_of_end(descriptor, "the standard input");
    for (std::size_t have = 0; have < frame.size();) {
        if (turns.is_closed_to(index)) throw ThreadPool::Stop{};
        if (!has_input(descriptor)) continue;
        const ssize_t count = read(descriptor, frame.data() + have, frame.size() - have);
        if (count < 0 && errno != EINTR && errno != EAGAIN)
            throw SystemError(fmt::format("cannot read {}: {}", name, last_error()));
        if (count == 0 && have == 0) throw ThreadPool::Stop{};
        if (count == 0)
            throw InputError(
                fmt::format("{} ends within frame {}, after {} of its {} bytes\n  help: see that the "
                            "frames have the size and the pixel format that --raw gives",
                            name, index, have, frame.size()));
        if (count > 0) have += count;
    }
}

void write_frame(int descriptor, std::span<const std::byte> frame) {
    if (!write_all(descriptor, {reinterpret_cast<const char*>(frame.data()), frame.size()}))
        throw SystemError(fmt::format("cannot write to {}: {}",
                                      name_of_end(descriptor, "the standard output"), last_error()));
}

}  // namespace

std::size_t pump_frames(FrameEnd in, FrameEnd out, int threads, const FrameWork& work,
                        const std::function<void(std::size_t)>& tick) {
    // A pipe's usual 64 KiB would cost a hundred wake-ups for each frame of HD video. It may be no pipe.
    for (const FrameEnd& end : {in, out}) fcntl(end.descriptor, F_SETPIPE_SZ, 1 << 20);
    ResourcePool<FrameBuffers> buffers;
    for (int i = 0; i < threads; ++i) buffers.add(std::make_unique<FrameBuffers>());
    Turnstile reading;
    Turnstile writing;
    std::size_t written = 0;
    ThreadPool pool(
        std::numeric_limits<std::size_t>::max(), threads, [&](std::size_t index) -> ThreadPool::Completion {
            try {
                const auto frame = buffers.borrow();
                frame->in.resize(in.frame_bytes);
                reading.pass(index, [&] { read_frame(in.descriptor, index, frame->in, reading); });
                frame->out.resize(out.frame_bytes);
                work(index, frame->in, frame->out);
                writing.pass(index, [&] { write_frame(out.descriptor, frame->out); });
                return [&] { ++written; };
            } catch (...) {
                reading.close_from(index);
                writing.close_from(index);
                throw;
            }
        });
    pool.wait([&](std::size_t /*ended*/) {
        if (tick) tick(written);
    });
    return written;
}

}  // namespace pixvet
