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

/// Returns how many bytes it has filled, which are fewer only at the input's end.
std::size_t fill_from(int descriptor, std::span<std::byte> bytes, const std::function<void()>& on_waiting) {
    std::size_t have = 0;
    while (have < bytes.size()) {
        if (on_waiting) on_waiting();
        if (!has_input(descriptor)) continue;
        const ssize_t count = read(descriptor, bytes.data() + have, bytes.size() - have);
        if (count < 0 && errno != EINTR && errno != EAGAIN)
            throw SystemError(fmt::format("cannot read {}: {}", name_of_end(descriptor, "the standard input"),
                                          last_error()));
        if (count == 0) break;
        if (count > 0) have += count;
    }
    return have;
}

/// A source that has stalled must not keep a run that has failed.
void read_frame(const FrameEnd& in, std::size_t index, std::span<std::byte> frame, const Turnstile& turns) {
    const auto stop_if_closed = [&] {
        if (turns.is_closed_to(index)) throw ThreadPool::Stop{};
    };
    if (in.is_y4m) {
        const std::optional<std::string> line = read_y4m_line(in.descriptor, stop_if_closed);
        if (!line) throw ThreadPool::Stop{};
        if (!line->starts_with("FRAME"))
            throw InputError(fmt::format("the Y4M stream is damaged before frame {}", index));
    }
    const std::size_t have = fill_from(in.descriptor, frame, stop_if_closed);
    if (have == 0 && !in.is_y4m) throw ThreadPool::Stop{};
    if (have < frame.size())
        throw InputError(fmt::format(
            "{} ends within frame {}, after {} of its {} bytes{}",
            name_of_end(in.descriptor, "the standard input"), index, have, frame.size(),
            in.is_y4m ? ""
                      : "\n  help: see that the frames have the size and the pixel format that --raw gives"));
}

}  // namespace

std::optional<std::string> read_y4m_line(int descriptor, const std::function<void()>& on_waiting) {
    constexpr std::size_t longest = 1024;
    std::string line;
    for (std::byte byte{}; line.size() < longest && fill_from(descriptor, {&byte, 1}, on_waiting) == 1;
         line += static_cast<char>(byte))
        if (byte == std::byte{'\n'}) return line;
    if (line.empty()) return std::nullopt;
    throw InputError("the input is no Y4M stream, or ends within a header");
}

void write_to_stream(int descriptor, std::span<const std::byte> bytes) {
    if (!write_all(descriptor, {reinterpret_cast<const char*>(bytes.data()), bytes.size()}))
        throw SystemError(fmt::format("cannot write to {}: {}",
                                      name_of_end(descriptor, "the standard output"), last_error()));
}

std::size_t pump_frames(FrameEnd in, FrameEnd out, int threads, const FrameWork& work,
                        const std::function<void(std::size_t)>& tick) {
    // A pipe's usual 64 KiB would cost a hundred wake-ups for each frame of HD video. It may be no pipe.
    for (const FrameEnd& end : {in, out}) fcntl(end.descriptor, F_SETPIPE_SZ, 1 << 20);
    ResourcePool<FrameBuffers> buffers;
    for (int i = 0; i < threads; ++i) buffers.add(std::make_unique<FrameBuffers>());
    Turnstile reading;
    Turnstile writing;
    std::size_t written = 0;
    ThreadPool pool(std::numeric_limits<std::size_t>::max(), threads,
                    [&](std::size_t index) -> ThreadPool::Completion {
                        try {
                            const auto frame = buffers.borrow();
                            frame->in.resize(in.frame_bytes);
                            reading.pass(index, [&] { read_frame(in, index, frame->in, reading); });
                            frame->out.resize(out.frame_bytes);
                            work(index, frame->in, frame->out);
                            writing.pass(index, [&] {
                                if (out.is_y4m)
                                    write_to_stream(out.descriptor,
                                                    std::as_bytes(std::span(std::string_view("FRAME\n"))));
                                write_to_stream(out.descriptor, frame->out);
                            });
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
