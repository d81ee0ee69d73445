#pragma once

#include <cstdint>
#include <pixvet/kit/border.hpp>
#include <pixvet/plan.hpp>

namespace pixvet::operations {

/// The image that a tuned kernel reads from the port `src`, as rows of channel values. `dst` is like it.
struct Rows {
    ImageInfo image;
    Border border = Border::reflect101;  ///< never `constant`
    bool weighs = false;                 ///< colours count by the fourth channel, which is straight alpha
    bool is_packed = false;              ///< see Pass::packed()

    int channels() const {
        return image.layout == Layout::gray ? 1 : image.layout == Layout::rgb && is_packed ? 3 : 4;
    }
    int bits() const { return 8 * channel_bytes(image.depth); }
    /// The channel values in one row.
    std::int64_t length() const { return std::int64_t{image.size.width} * channels(); }

    /// Adds a launch that has `border`, and the macros of kernels/tuned/channels.h.
    Pass& launch(Plan& plan, const Kernel& kernel) const {
        return launch(plan, kernel, image.depth, image.depth);
    }

    Pass& launch(Plan& plan, const Kernel& kernel, Depth from, Depth to) const {
        return define_channels(plan.launch(kernel), from, to).bind("border", static_cast<int>(border));
    }

    /// Says that the launch is a stencil, so that it can be given tiles. See Halo.
    Pass& with_radius(Pass& pass, Size radius, bool suits_rings = false) const;

    Pass& define_channels(Pass& pass, Depth from, Depth to) const {
        if (is_packed) pass.packed();
        return pass.define("CHANNELS", channels())
            .define("SRC_BITS", 8 * channel_bytes(from))
            .define("DST_BITS", 8 * channel_bytes(to));
    }
};

/// How many parts of `each` it takes to hold `count`.
inline int parts(std::int64_t count, int each) {
    return static_cast<int>((count + each - 1) / each);
}

/// Of an odd count of weights.
inline int radius_of(const std::vector<float>& weights) {
    return static_cast<int>(weights.size() / 2);
}

}  // namespace pixvet::operations
