#include <pixvet/kit.hpp>

#include "tuned/gpu_flip.hpp"

namespace pixvet::filters {

template <bool Across>
struct Flip : Filter, MovesPixels {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    Kernel kernel{this, "geometry/flip.cl"};
    Kernel for_gpus{this, "tuned/gpu_flip.cl", "mirror_rows"};

    void plan(Plan& plan) const override {
        // Wider pixels are as fast lowered, and then fuse with their neighbours.
        const ImageInfo& info = plan.info(src);
        if (!Across && plan.target() == Target::gpu && info.layout == Layout::gray &&
            info.depth != Depth::f32)
            return add_mirrored_rows(plan, for_gpus, info);
        plan.launch(kernel)
            .bind("transposes", 0)
            .bind("mirrors_x", Across ? 1 : 0)
            .bind("mirrors_y", Across ? 0 : 1);
    }

    void reference(Reference& r) const override { call_opencv(r, r[src], r[dst]); }

    Tolerance tolerance(const Stage& /*stage*/) const override { return exact; }

    bool call_opencv(const Stage& /*stage*/, cv::InputArray input, cv::OutputArray output) const override {
        cv::flip(input, output, Across ? 1 : 0);
        return true;
    }
};

using HFlip = Flip<true>;
using VFlip = Flip<false>;
PIXVET_FILTER(HFlip, "hflip", "Mirrors left and right");
PIXVET_FILTER(VFlip, "vflip", "Mirrors top and bottom");

}  // namespace pixvet::filters
