#include <pixvet/kit.hpp>

#include "morphology.hpp"
#include "tuned/tuned.hpp"

namespace pixvet::filters {

template <cv::MorphTypes Operation>
struct Extreme : MorphologyFilter {
    Kernel kernel{this, "morphology/extreme.cl"};
    Kernel shaped{this, "morphology/shaped.cl"};
    TunedMorphology tuned{this};

    void plan(Plan& plan) const override {
        // What is left of an erosion has no transparent pixel in its window.
        if (Operation == cv::MORPH_DILATE && eraser.add_to(plan)) return;
        const Morphology window{plan[size], plan[size], Operation == cv::MORPH_DILATE};
        const auto launch = [&](const Kernel& one) -> Pass& {
            return plan.launch(one)
                .bind("greatest", window.greatest ? 1 : 0)
                .bind("black", black(plan.info(src)));
        };
        if (plan[shape] != Shape::square) {
            launch(shaped);
        } else if (!tuned.add_to(plan, plan.info(src), plan[border], window)) {
            const Temporary between = plan.temporary(plan.info(src));
            launch(kernel).bind("dst", between).bind("vertical", 0);
            launch(kernel).bind("src", between).bind("vertical", 1);
        }
    }

    void reference(Reference& r) const override {
        r[dst] =
            extreme(r, Operation == cv::MORPH_DILATE ? without_hidden_colour(r, src) : r[src], Operation);
    }

    Tolerance tolerance(const Stage& /*stage*/) const override { return exact; }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        return call_morphology(stage, input, output, Operation);
    }
};

using Erode = Extreme<cv::MORPH_ERODE>;
using Dilate = Extreme<cv::MORPH_DILATE>;
PIXVET_FILTER(Erode, "erode", "Takes each channel's least value in a shape");
PIXVET_FILTER(Dilate, "dilate", "Takes each channel's greatest value in a shape");

}  // namespace pixvet::filters
