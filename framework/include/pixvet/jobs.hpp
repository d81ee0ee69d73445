#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <pixvet/engine.hpp>
#include <pixvet/files.hpp>
#include <pixvet/listener.hpp>
#include <string>
#include <vector>

// `pixvet run`: a chain from files to files, for one image of any size, a batch, or a stream of raw frames.
// See docs/batches.md. Each call opens devices and starts threads of its own, so any thread may make one. An
// error names an option by its flag in docs/cli.md.

namespace pixvet {

/// What became of one input.
struct JobResult {
    std::string input;                          ///< empty if the chain needs none
    std::string output;                         ///< the first of the outputs, unless it failed
    ByLabel<std::string> outputs;               ///< the files that were written
    std::size_t pages = 0;                      ///< that were filtered
    bool skipped = false;                       ///< since an earlier run has done it
    std::vector<Note> notes;                    ///< on its files, such as what a format could not hold
    ByLabel<Value> values;                      ///< what the filters measured, on the last page
    std::vector<ByLabel<Value>> page_values{};  ///< the same for each page, if there are several

    /// Null unless it failed. A RefusedError has the diagnostics.
    std::exception_ptr exception;
    std::string message;  ///< the exception's

    std::string explanation;  ///< the lines that `verify` and `explain` give, unless the run is `detailed`
    std::string details;      ///< if it is: a JSON object with the `device_index`, `tiles` and `stages`
};

struct [[nodiscard]] RunResult {
    bool passed = false;  ///< no image failed
    std::string device;   ///< the names, with commas between; it may be empty if there was nothing to do

    // Of this shard.
    std::size_t written = 0;
    std::size_t skipped = 0;
    std::size_t failed = 0;
    std::size_t not_begun = 0;

    /// In order: those that failed, so that a large batch needs little memory, or all if the run is
    /// `detailed`.
    std::vector<JobResult> images;
};

/// What is known of a run when its inputs have been found.
struct RunOutline {
    std::size_t images = 0;   ///< that are to be done
    bool is_batch = false;    ///< of a folder, a list or several inputs, in all shards together
    bool can_resume = false;  ///< it is a batch in which no output replaces an input
    bool writes_standard_output = false;
};

struct RunOptions {
    std::string chain;                ///< as for Engine::prepare()
    std::vector<std::string> inputs;  ///< files, folders of them, or "-"; none if the chain needs none
    /// "[LABEL=]FILE" for each of the chain's outputs. {dir}, {stem} and {ext} stand for the input's. A file
    /// that exists is replaced, whole or not at all, even the input. A chain that measures values needs none.
    std::vector<std::string> outputs;
    std::vector<std::string> with;  ///< "LABEL=FILE" for each further input of the chain, or a pattern

    EngineOptions engine;      ///< here the device may also be "all", or several with commas between
    std::optional<Size> tile;  ///< forces tiles of this size, which are otherwise used as needed
    ReadOptions read;
    WriteOptions write;
    bool keep_metadata = false;  ///< copies EXIF, XMP and the like, which may be private, to a new file too

    std::vector<std::string> lists;  ///< files that name further inputs, one a line
    bool recursive = false;
    bool resume = false;  ///< passes over the inputs that an earlier run has done
    std::optional<Shard> shard;
    int jobs = 0;             ///< the most images at once; 0 for one more than the cores
    std::int64_t memory = 0;  ///< for those together, in bytes; 0 for 512 MiB a core

    bool verify = false;  ///< an image fails, and is not written, if a stage differs from its reference
    std::filesystem::path save;  ///< a folder for the pictures of such a difference; none are saved if empty
    bool explain = false;        ///< describes each launch, with its verdict and its time
    bool detailed = false;       ///< gives both as JSON, and keeps every image's result
    std::string dump_kernels;    ///< a folder for the text of each kernel that runs
    std::string dump_stages;     ///< a folder for each stage's outputs

    /// run_files() calls it once, before it reads the first image.
    std::function<void(const RunOutline&)> on_start;
};

/// An image that fails is in the result, and does not stop the others, unless the device or the system is the
/// cause. A large image is streamed. Progress counts images.
///
/// For what is wrong with the run as a whole it writes nothing, and throws: InputError for the options, the
/// chain or the names, RefusedError for a kernel file that does not compile, and as Engine's constructor
/// does.
PIXVET_API RunResult run_files(const RunOptions& options, const Listener<JobResult>& listener = {});

/// Frames with nothing between them or their rows, or a Y4M stream. The caller owns the descriptors, and a
/// write to a pipe that nobody reads raises SIGPIPE as usual.
struct FrameStream {
    Size size;                  ///< unless the format is "y4m", whose stream says it
    std::string format;         ///< FFmpeg's name, such as "rgb24", and for YUV such as "nv12:bt709:full"
    std::string output_format;  ///< the input's if it is empty
    int input = 0;
    int output = 1;
};

/// Filters frames until the input ends, and writes each in order as soon as it is ready. The options name no
/// inputs, lists or outputs. Progress counts frames, and a frame has a result only if it has an explanation
/// or values, which its `details` have as JSON, beside its index.
///
/// Throws InputError for bad options or a short last frame, RefusedError if a launch is refused or stopped or
/// fails `verify`, and SystemError. All frames before the one at fault have been written, and none after it.
PIXVET_API void run_frames(const FrameStream& stream, const RunOptions& options,
                           const Listener<JobResult>& listener = {});

/// As `--format json` prints it.
PIXVET_API std::string to_json(const RunResult& result);
/// Their values as `--format csv` prints them: a row for each page, in the order of the inputs' names.
PIXVET_API std::string to_csv(const std::vector<JobResult>& images);
/// The `refusal` of that JSON.
PIXVET_API std::string to_json(const RefusedError& error);

}  // namespace pixvet
