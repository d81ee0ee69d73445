#pragma once

#include <algorithm>
#include <optional>
#include <pixvet/error.hpp>
#include <string>
#include <vector>

#include "check/program.hpp"

// What the helper, which writes a lowered kernel, and the runner, which launches it, agree on.

namespace pixvet {

/// Lowering does not take this kernel or launch, which is nobody's fault. what() is such as "it calls
/// printf". A failure of lowering, or of a compiler, is a SystemError.
class Unsupported : public Error {
public:
    using Error::Error;
};

/// No side of an image or of a range may be longer, so that sums of a few of them fit an int.
constexpr std::int64_t longest_lowered_side = std::int64_t{1} << 28;

/// The most pixels of a row that a lowered kernel moves at once: the longest vector of OpenCL C.
constexpr int widest_block = 16;

/// How a pixel lies in a buffer.
struct PixelLayout {
    /// Throws Unsupported for a format that images are not stored in.
    explicit PixelLayout(PixelFormat format);

    int bytes() const { return channels * bits / 8; }

    int channels = 4;
    int bits = 8;  ///< of a channel
};

/// What a lowered kernel may assume of one argument.
struct ArgumentFacts {
    int image = -1;                        ///< its place among the request's
    int sampler = 0;                       ///< its bits
    std::optional<std::int64_t> constant;  ///< of an integer
    bool is_size = false;                  ///< each lane is an int that equals a side of some image
};

struct KernelPart {
    Source source;  ///< with the name of its `kernel`
    std::vector<ArgumentFacts> arguments;
    /// Of a *window*: a tuned kernel on kernels/tuned/cpu_lines.h, which stays text. Both its images are
    /// rings, which keep their stored format. Of its numbers, it gets those that are not constants.
    std::optional<int> window_radius;
};

// A *ring* is an image of which a CPU's work-item keeps the last few rows, as it walks down its tile. A part
// that writes one is a stage, which runs a row ahead of its readers for each that they need below their own.
// If no part does, the rows are copied from the stored image, and if the last does, to that. All rings have
// the size of the last part's outputs. On a GPU a work-group takes the tile, and a ring is all that it needs
// of the image, in local memory: a *local tile*.

/// The widest tile of a kernel that has rings, and the most that a ring reaches beyond it on each side.
constexpr int ring_columns = 2048;
constexpr int widest_reach = 32;
/// Of one channel's row in a ring, in words. A spare cache line keeps the rows from sharing their places in
/// the cache, and a window's rows may begin up to the widest reach into it.
constexpr int ring_pitch = ring_columns + 3 * widest_reach + 16;
/// How many of those a kernel has room for, within the smallest usual stack.
constexpr int ring_capacity = 160;
/// See step_of(). It is 1 if no stage is a window.
constexpr int window_step = 4;

/// A work-group's array for its local tiles: the least local memory of any device, less what a driver takes.
constexpr int local_tile_bytes = (32 << 10) - 256;

/// What the local tiles of one kernel share, for the bytes of their widest pixel.
struct LocalRows {
    explicit LocalRows(int pixel_bytes) : lanes(16 / pixel_bytes), pitch(std::max(16 * lanes, 32)) {}

    int lanes;  ///< of the widest block; tiles and margins are a multiple of it
    int pitch;  ///< in pixels
};

/// The last part is launched. Each of the others writes the work-item's own pixel of images that are never
/// stored. Those are rings, or else it has one, and later parts compute each pixel that they read of it.
struct LoweringRequest {
    std::vector<KernelPart> parts;
    std::vector<PixelFormat> images;
    int vector_lanes = 0;        ///< of a CPU; 0 for a GPU
    bool has_ptx = false;        ///< the GPU takes NVIDIA's assembly
    bool has_permutes = false;   ///< shuffle2() of 16 words is one instruction
    bool audits_clamps = false;  ///< the kernel takes `clamp_record`
    /// The RGBA images whose buffers have three channels, for a CPU. Their alpha is 1, and the kernel takes
    /// `bgr_flag`.
    std::vector<int> packed;
    std::vector<int> rings;  ///< of the images
    bool has_tiles = false;  ///< a work-item makes many pixels, and so can afford tables
    bool dumps_passes = false;
};

/// A uint that is 1 if three channels are in the order B, G, R, and else 0. It may change from run to run.
constexpr const char* bgr_flag = "pixvet_is_bgr";

/// A buffer of one uint. It counts up whenever a clamp has moved an access that the kernel as written makes.
constexpr const char* clamp_record = "pixvet_clamp_record";

/// An integer parameter that is only tested for equality with these constants.
struct Mode {
    int parameter = 0;
    std::vector<std::int64_t> cases;
};

/// What the runner needs to know of one part to make a request. The counts are estimates, for pixels far from
/// the border.
struct Survey {
    std::string obstacle;  ///< why it cannot be lowered; else empty
    std::vector<int> loop_bounds;
    std::vector<Mode> modes;
    bool writes_own_pixel = false;  ///< and no other, whatever the values of its parameters
    bool interpolates = false;
    int operations = 0;
    std::vector<int> taps;  ///< by image: how many pixels it reads, or 0 if only its own
};

/// The coordinate on `axis` is at least, or less than, the constant plus the terms.
struct Bound {
    struct Size {
        std::string parameter;  ///< of the lowered kernel
        int lane = 0;
        std::int64_t factor = 0;
    };

    int axis = 0;
    bool is_upper = false;
    std::int64_t constant = 0;
    std::vector<Size> terms;
};

/// A function of the lowered kernel that makes rows of rings, or the last one, which makes the outputs.
struct LoweredStage {
    std::vector<Bound> interior;  ///< where it may use blocks
    int lanes = 1;                ///< the width of a block
    int rows = 1;
    bool gathers = false;  ///< it reads stored pixels that are not at a fixed distance
};

/// The code after one pass, in LLVM's assembly.
struct PassDump {
    std::string pass;
    std::string code;
};

/// The kernel takes the parameters named below, and then those that compiler/passes/kernels describes.
struct Lowered {
    std::string text;
    std::string obstacle;
    std::vector<LoweredStage> stages;
    /// A block stores each of its work-items' own pixels, and gives one that is not written its old value.
    bool stores_whole_blocks = false;
    std::vector<int> ring_planes;  ///< by ring: how many channels' rows it keeps for each of its own
    int table_entries = 0;         ///< that each work-item computes before it begins
    std::vector<PassDump> dumps;   ///< if they were asked for

    bool gathers() const { return std::ranges::any_of(stages, &LoweredStage::gathers); }
};

/// The rows that each stage makes in its turn.
int step_of(const LoweringRequest& request);

/// The name of the kernel.
std::string lowered_name(const LoweringRequest& request);

/// An image has `int2 NAME_size`, the whole picture's. If it is stored it has a pointer NAME too, to
/// `uint NAME_count` pixels. Pixel (x, y) is number `y * NAME_pitch + x - NAME_start` there, so that the
/// buffer may hold just a tile. A packed image counts channels in place of pixels. On a GPU, the pitch and
/// the start are whole multiples of 16 bytes.
/// A ring has `int4 NAME_reach`, its margins around the tile; `uint NAME_mask`, one less than its rows, which
/// are a power of two; and `uint NAME_first`, the word at which it begins. A local tile has no mask, and its
/// `NAME_first` is the place of the tile's corner, in its own pixels.
std::string lowered_image(int image, std::string_view suffix = "");

/// A number that is no constant, or a buffer. A buffer has `uint NAME_bytes` too.
std::string lowered_argument(int part, int index, const Parameter& parameter);

/// The `int4` within which one of the stages may use blocks.
std::string lowered_interior(const Lowered& lowered, std::size_t stage);

/// The `int2` that the part gets from get_global_size().
std::string lowered_range(int part);

}  // namespace pixvet
