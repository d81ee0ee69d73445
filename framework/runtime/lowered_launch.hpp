#pragma once

#include "check/rect.hpp"
#include "compiler/client/lowering.hpp"
#include "device/storage.hpp"
#include "runtime/runner.hpp"

namespace pixvet {

/// An image of a lowered launch.
struct LoweredImage {
    Size size;  ///< of the whole picture
    PixelFormat format;
    MemoryId memory = 0;  ///< of its buffer, which may be packed
    bool is_written = false;
    /// The pixels that the buffer holds, with rows as far apart as in a Storage. `left` is a multiple of 16.
    Rect stored;
};

/// One launch as its author wrote it, and what lowering has found out about it.
struct Part {
    const CheckedLaunch* checked = nullptr;
    Survey survey;
    std::vector<MemoryId> images;  ///< in the order of the survey's

    /// A tuned kernel that can be a stage among rings.
    struct Window {
        std::shared_ptr<const Source> source;
        ImageInfo image;  ///< its input and its output
        Size radius;
    };
    std::optional<Window> window;
};

/// For a launch with no plain_obstacle(). The survey has an obstacle if the launch is better left as it is.
/// Throws SystemError if the helper fails.
Part survey_launch(Runner& runner, const CheckedLaunch& checked);

/// See lowering.hpp.
struct Ring {
    std::size_t image = 0;  ///< its number in the plan
    Margins reach;          ///< beyond the tile; the same for all of one part's
    int rows = 1;           ///< that its readers need while each makes one
    int pixel_bytes = 0;
    std::size_t first_stage = 0;  ///< the order in the plan of the one that writes it
    std::size_t last_stage = 0;   ///< and of the last that reads it
};

/// How many it keeps, if each stage makes `step` rows in its turn: a power of two.
int kept_rows(const Ring& ring, int step);

/// Of all of a kernel's rings. It has zeros if there are none.
struct RingShape {
    Size size;
    int rows = 0;  ///< of all their channels
    int lead = 0;  ///< the most rows that a stage makes beyond a tile's own
    Size tile;     ///< of a GPU's work-group
};

/// A fused launch's kernel, which serves any regions and items.
struct LoweredKernel {
    Lowered shape;
    std::shared_ptr<const Program> program;
    const Summary* summary = nullptr;
    DeviceLimits limits;
};

/// Launches that run as one kernel on buffers; see LoweringRequest.
class FusedLaunch {
public:
    explicit FusedLaunch(const std::vector<const Part*>& parts);

    /// At first these are whole images. For a tile, narrow them and `items` before launch().
    std::vector<LoweredImage> images;
    /// The work-items of the last part that are to run. `left` is a multiple of 16.
    Rect items;
    bool audits_clamps = false;  ///< as in RunSettings
    std::vector<Ring> rings;

    /// A lowered kernel counts work-items and places in a buffer in 32 bits.
    bool fits_one_launch() const;

    LoweringRequest request(const DeviceInfo& device) const;

    /// These throw Unsupported, or SystemError if the helper or the driver fails. The first leaves the
    /// driver's build.
    LoweredKernel lower(Runner& runner) const;
    LoweredKernel build(Runner& runner) const;
    Launch launch(const LoweredKernel& kernel, const DeviceInfo& device) const;

    /// The row of `items` from which a launch's blocks are stacked.
    std::int64_t first_block_row(const LoweredKernel& kernel, const DeviceInfo& device) const;

    /// Those of a launch's arguments that depend on `items`, or on where the images' regions lie.
    std::vector<std::string> moving_arguments(const Launch& launch) const;

private:
    Launch arguments(const Signature& signature) const;
    RingShape place_rings(Launch& launch, const Lowered& lowered) const;
    RingShape place_local_tiles(Launch& launch) const;

    std::vector<Part> parts_;
};

/// The bytes that a lowered kernel counts a buffer's pitch and length in.
std::int64_t counted_bytes(const Storage& buffer);
/// Whether it can count all of them.
bool is_countable(const Storage& buffer);

/// Throws Unsupported if the launch is beyond the device's limits, and SystemError if it is otherwise not
/// proven with no guard.
CheckedLaunch admit_lowered(Runner& runner, const LoweredKernel& kernel, const Launch& launch);

}  // namespace pixvet
