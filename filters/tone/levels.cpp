#include <algorithm>
#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct Levels : Filter, NeedsWhite {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    Param<float> in_black{this, "in_black", 0, {0, 1}, "The value that becomes out_black"};
    Param<float> in_white{this, "in_white", 1, {0, 1}, "The value that becomes out_white"};
    Param<float> gamma{this, "gamma", 1, {0.1, 10}, "Above 1 brightens what lies between"};
    Param<float> out_black{this, "out_black", 0, {0, 1}, "The darkest result"};
    Param<float> out_white{this, "out_white", 1, {0, 1}, "The lightest result"};
    Kernel kernel{this, "tone/levels.cl"};
    Definition definition{this, "What lies beyond in_black and in_white is clipped, in floats too."};
    Examples examples{this, {"0.1:0.8:0.7:0.05:0.9", "0.15:0.85:1.3"}};

    void plan(Plan& plan) const override {
        const double range = plan.value(in_white) - plan.value(in_black);
        if (!(range > 1e-6)) throw InputError("in_white must be above in_black");
        plan.launch(kernel)
            .bind("gain", static_cast<float>(1 / range))
            .bind("exponent", static_cast<float>(1 / plan.value(gamma)))
            .bind("colours", colour_mask(plan.info(src).layout));
    }

    std::function<double(double)> curve(const Stage& s) const {
        return [low = s.value(in_black), high = s.value(in_white), power = 1 / s.value(gamma),
                dark = s.value(out_black), light = s.value(out_white)](double v) {
            return std::lerp(dark, light, std::pow((std::clamp(v, low, high) - low) / (high - low), power));
        };
    }

    void reference(Reference& r) const override {
        map_pixels(r, src, dst, tolerance(r), each_colour(curve(r)));
    }

    // exp2's 3 ulps; 8 roundings of its argument, which move a result up to 1 by at most 3; the two scalings.
    Tolerance tolerance(const Stage& /*stage*/) const override { return roundings(17); }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        return look_up(input, output, curve(stage));
    }
};
PIXVET_FILTER(Levels, "levels", "Stretches a range of values, with a gamma between its ends");

}  // namespace pixvet::filters
