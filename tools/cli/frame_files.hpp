#pragma once

#include "commands.hpp"
#include "support/atomic_file.hpp"

namespace pixvet::cli {

/// Whether the run has --raw, or its one input is Y4M: a file by its name, and the standard input by its
/// start.
bool is_of_frames(const RunFlags& flags);

/// The open ends of such a run. A file is replaced only by commit().
class FrameFiles {
public:
    /// Throws InputError and SystemError.
    explicit FrameFiles(const RunFlags& flags);

    const FrameStream& stream() const { return stream_; }
    void commit();

private:
    FrameStream stream_;
    std::optional<Descriptor> input_;
    std::optional<AtomicFile> output_;
};

}  // namespace pixvet::cli
