#pragma once

#include <pixvet/kit.hpp>

namespace pixvet::filters {

/// For a kernel that takes an image as a buffer, with kernels/measure/samples.h.
inline Pass& with_samples(Pass& pass, const ImageInfo& info) {
    return pass
        .define("SAMPLE", info.depth == Depth::u8    ? "uchar"
                          : info.depth == Depth::u16 ? "ushort"
                                                     : "float")
        .define("CHANNELS", info.layout == Layout::gray ? 1 : 4);
}

/// Where a kernel has each channel of that layout.
inline std::vector<int> lanes_of(Layout layout) {
    std::vector<int> lanes{0};
    if (has_colour(layout)) lanes.insert(lanes.end(), {1, 2});
    if (has_alpha(layout)) lanes.push_back(3);
    return lanes;
}

/// A member of a filter that sees its gray port `src` as a mask: a pixel is set unless it is black or hidden.
class MaskReader {
public:
    explicit MaskReader(Filter* owner) : kernel_(owner, "measure/mask.cl") {}

    /// Launches `kernel` with the bytes `mask`, which are 0 where a pixel is not set.
    Pass& launch(Plan& plan, const ReadOnlyImage& src, const Kernel& kernel) const {
        const ImageInfo& info = plan.info(src);
        if (info.layout == Layout::gray && info.depth == Depth::u8)
            return plan.launch(kernel).bind("mask", src);
        const Temporary mask = plan.temporary({info.size, Layout::gray});
        plan.launch(kernel_).bind("dst", mask).bind("weighs", alpha_flag(info)).over(info.size);
        return plan.launch(kernel).bind("mask", mask);
    }

    static cv::Mat of(const Reference& r, const ReadOnlyImage& src) {
        return (colours_of(r[src]) > 0) & (weights_of(r[src], r.info(src)) > 0);
    }

private:
    Kernel kernel_;
};

/// Its picture holds measurements, and no colours.
struct GivesNumbers : ChangesMeaning {
    void change(const Stage& /*stage*/, Meaning& meaning) const override {
        meaning.forget_type();
        meaning.forget_band_names();
        meaning.forget_colour_space();
    }
};

}  // namespace pixvet::filters
