#pragma once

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
};

/// The last part is launched. Each of the others writes one image, at the work-item's own pixel. That image
/// is never stored: later parts compute each pixel that they read of it.
struct LoweringRequest {
    std::vector<KernelPart> parts;
    std::vector<PixelFormat> images;
    int vector_lanes = 0;        ///< of a CPU; 0 for a GPU
    bool has_ptx = false;        ///< the GPU takes NVIDIA's assembly
    bool audits_clamps = false;  ///< the kernel takes `clamp_record`
    /// The RGBA images whose buffers have three channels, for a CPU. Their alpha is 1, and the kernel takes
    /// `bgr_flag`.
    std::vector<int> packed;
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

/// The kernel takes the parameters named below, and then those that compiler/passes/kernels describes.
struct Lowered {
    std::string text;
    std::string obstacle;
    std::vector<Bound> interior;  ///< where it may use blocks
    int lanes = 1;                ///< the width of a block
    int rows = 1;
    bool gathers = false;  ///< it reads pixels that are not at a fixed distance
    /// A block stores each of its work-items' own pixels, and gives one that is not written its old value.
    bool stores_whole_blocks = false;
};

/// The name of the kernel.
std::string lowered_name(const LoweringRequest& request);

/// An image has `int2 NAME_size`, the whole picture's. If it is stored it has a pointer NAME too, to
/// `uint NAME_count` pixels. Pixel (x, y) is number `y * NAME_pitch + x - NAME_start` there, so that the
/// buffer may hold just a tile. A packed image counts channels in place of pixels. On a GPU, the pitch and
/// the start are whole multiples of 16 bytes.
std::string lowered_image(int image, std::string_view suffix = "");

/// A number that is no constant, or a buffer. A buffer has `uint NAME_bytes` too.
std::string lowered_argument(int part, int index, const Parameter& parameter);

/// The `int2` that the part gets from get_global_size().
std::string lowered_range(int part);

}  // namespace pixvet
