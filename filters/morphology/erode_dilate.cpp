#include <pixvet/kit.hpp>

#include "morphology.hpp"

namespace pixvet::filters {

template <cv::MorphTypes Operation>
struct Extreme : MorphologyFilter {
    Kernel shaped{this, "morphology/shaped.cl"};

    void plan(Plan& plan) const override {
        // What is left of an erosion has no transparent pixel in its window.
        if (Operation == cv::MORPH_DILATE && eraser.add_to(plan)) return;
        constexpr bool greatest = Operation == cv::MORPH_DILATE;
        if (plan[shape] == Shape::square)
            plan.reduce(WindowExtreme{plan[size], plan[size], greatest}, plan[border]);
        else
            plan.launch(shaped).bind("greatest", greatest ? 1 : 0).bind("black", black(plan.info(src)));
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
