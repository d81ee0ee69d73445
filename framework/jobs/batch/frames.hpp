#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>

namespace pixvet {

/// Makes an output frame from an input frame and its index. `out` has the frame's size already.
using FrameWork =
    std::function<void(std::size_t index, std::span<const std::byte> in, std::span<std::byte> out)>;

struct FrameEnd {
    int descriptor = 0;
    std::size_t frame_bytes = 0;  ///< not 0
    bool is_y4m = false;          ///< a line that begins with FRAME comes before each
};

/// Without its end, or nothing if the input has ended. It takes no byte beyond. Throws as pump_frames() does.
std::optional<std::string> read_y4m_line(int descriptor, const std::function<void()>& on_waiting = {});

/// Throws SystemError.
void write_to_stream(int descriptor, std::span<const std::byte> bytes);

/// Filters frames until the input ends, and gives their number. Each of `threads` has a frame of its own, so
/// reading, `work` and writing overlap; the frames keep their order, and each is written as soon as it can
/// be. `tick` gets the number written, on this thread.
///
/// Throws InputError if the last frame is short, SystemError if reading or writing fails, and what `work`
/// throws. All frames before the one at fault have been written by then, and none after it.
std::size_t pump_frames(FrameEnd in, FrameEnd out, int threads, const FrameWork& work,
                        const std::function<void(std::size_t)>& tick = {});

}  // namespace pixvet
