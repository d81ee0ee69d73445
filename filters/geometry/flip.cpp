#include <pixvet/kit.hpp>

namespace pixvet::filters {

template <bool Across>
struct Flip : Filter, MovesPixels {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};

    void plan(Plan& plan) const override { plan.flip({.mirrors_x = Across, .mirrors_y = !Across}); }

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
