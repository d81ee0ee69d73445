#include <algorithm>
#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct Tonemap : Filter, ChangesMeaning {
    enum class Method { reinhard = 0, hable = 1, aces = 2 };

    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    Param<Method> method{this,
                         "method",
                         Method::reinhard,
                         {"reinhard", "hable", "aces"},
                         "Reinhard's extended curve, Hable's filmic one, or Narkowicz's fit to ACES"};
    Param<float> exposure{this, "exposure", 0, {-16, 16}, "In stops, before the curve"};
    Param<float> peak{this, "peak", 8, {1, 10000}, "The value that becomes white"};
    Kernel kernel{this, "tone/tonemap.cl"};
    Definition definition{
        this,
        "It works on each colour, and takes and gives linear light: follow it with colorspace=from=linear."};
    Examples examples{this, {"hable:2.5:4", "aces:1"}};

    void change(const Stage& /*stage*/, Meaning& meaning) const override {
        meaning.require_white();
        if (meaning.is_high_dynamic_range()) meaning.forget_colour_space();
    }

    void plan(Plan& plan) const override {
        plan.launch(kernel).bind("gain", static_cast<float>(std::exp2(plan.value(exposure))));
    }

    void reference(Reference& r) const override {
        const double top = r.value(peak), gain = std::pow(2, r.value(exposure));
        const auto curve = [top, kind = r[method]](double x) {
            if (kind == Method::reinhard) return (x + x * x / (top * top)) / (1 + x);
            if (kind == Method::aces) return (2.51 * x * x + 0.03 * x) / (2.43 * x * x + 0.59 * x + 0.14);
            return (x * (0.15 * x + 0.1 * 0.5) + 0.2 * 0.02) / (x * (0.15 * x + 0.5) + 0.2 * 0.3) -
                   0.02 / 0.3;
        };
        map_pixels(r, src, dst, tolerance(r), each_colour([&, white_point = curve(top)](double v) {
                       return curve(std::clamp(v * gain, 0.0, top)) / white_point;
                   }));
    }

    // The curve is taken twice, each time with 8 for its terms and 5 for the quotient; then they are divided.
    Tolerance tolerance(const Stage& /*stage*/) const override { return roundings(32); }
};
PIXVET_FILTER(Tonemap, "tonemap", "Fits a high dynamic range between black and white");

}  // namespace pixvet::filters
