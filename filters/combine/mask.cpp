#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct Mask : Filter {
    enum class Mode { alpha = 0, black = 1 };

    ReadOnlyImage src{this, "src"};
    ReadOnlyImage mask{this, "mask", ReadOnlyImage::gray};
    WriteOnlyImage dst{this, "dst", [this](const Stage& stage) {
                           const ImageInfo info = like_both(src, mask)(stage);
                           return stage[mode] == Mode::alpha ? with_opacity(info) : info;
                       }};
    Param<Mode> mode{
        this, "mode", Mode::black, {"alpha", "black"}, "Whether the mask multiplies alpha, or the colours"};
    Kernel kernel{this, "combine/mask.cl"};
    Definition definition{this, "Gray in the mask keeps a part. The mask's own alpha is ignored."};

    bool scales_colours(const Stage& stage) const {
        return stage[mode] == Mode::black || has_alpha(stage.info(src), Alpha::premultiplied);
    }

    void plan(Plan& plan) const override {
        plan.launch(kernel).bind("scales_colours", scales_colours(plan) ? 1 : 0);
    }

    void reference(Reference& r) const override {
        const cv::Mat share = colours_of(r[mask]), colours = colours_of(r[src]), alpha = alpha_of(r[src]);
        r[dst] = joined(scales_colours(r) ? colours.mul(repeated(share, colours.channels())) : colours,
                        r[mode] == Mode::alpha ? alpha.mul(share) : alpha, r.info(dst).layout);
        magnify(r, dst, scale_of(share));
    }

    // A product, and 3 for reading a mask of integers into a picture of floats.
    Tolerance tolerance(const Stage& /*stage*/) const override { return roundings(4); }
};
PIXVET_FILTER(Mask, "mask", "Keeps the picture where a second one is white");

}  // namespace pixvet::filters
