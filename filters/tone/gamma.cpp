#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct Gamma : Filter, NeedsWhite {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    Param<float> value{this, "value", 1, {0.1, 10}, "Above 1 brightens"};
    Kernel kernel{this, "tone/gamma.cl"};
    Definition definition{this, "Each colour becomes colour^(1/value). A negative one becomes 0."};
    Examples examples{this, {"0.5", "2.2"}};

    void plan(Plan& plan) const override {
        plan.launch(kernel)
            .bind("exponent", static_cast<float>(1 / plan.value(value)))
            .bind("may_exceed", plan.info(src).depth == Depth::f32 ? 1 : 0);
    }

    void reference(Reference& r) const override {
        cv::pow(cv::max(r[src], 0.0), 1 / r.value(value), r[dst]);
        keep_alpha(r[src], r[dst]);
        // The error is relative, and that of the exponent grows with the result's logarithm.
        const double largest = scale_of(r[dst]);
        magnify(r, dst, largest * (1 + std::log(largest) / 32) / scale_of(r[src]));
    }

    // powr's 16 ulps and the exponent's rounding; or as in `levels`. Then 3 for reading, which the exponent
    // multiplies.
    Tolerance tolerance(const Stage& stage) const override {
        return roundings((stage.info(src).depth == Depth::f32 ? 33 : 9) + 3 / stage.value(value));
    }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        return look_up(input, output, [&](double v) { return std::pow(v, 1 / stage.value(value)); });
    }
};
PIXVET_FILTER(Gamma, "gamma", "Brightens or darkens the middle tones");

}  // namespace pixvet::filters
