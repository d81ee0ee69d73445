#pragma once

#include "jobs/task.hpp"
#include "jobs/y4m.hpp"

namespace pixvet {

/// The frames at both ends of a stream.
struct FrameEnds {
    /// Reads a Y4M input's header, and puts the conversions from and to YUV into the task's chain. The
    /// frame's planes are then its inputs that have no side, and its outputs, in their order. Throws
    /// InputError.
    FrameEnds(const FrameStream& stream, RunTask& task);

    Y4mHeader header;
    RawFormat in;
    RawFormat out;
    Size size;       ///< of the input
    ImageInfo made;  ///< by the user's chain

private:
    /// Also settles what depends on the chain's result.
    void add_conversions(RunTask& task);
};

}  // namespace pixvet
