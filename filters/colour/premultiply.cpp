#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct Premultiply : Filter {
    enum class Mode { multiply = 0, divide = 1 };

    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", [this](const Stage& stage) {
                           ImageInfo info = stage.info(src);
                           info.alpha =
                               stage[mode] == Mode::multiply ? Alpha::premultiplied : Alpha::straight;
                           return info;
                       }};
    Param<Mode> mode{this, "mode", Mode::multiply, {"multiply", "divide"}, "Whether to do it or undo it"};
    Kernel kernel{this, "colour/premultiply.cl"};
    Definition definition{this,
                          "Dividing makes a transparent pixel black. The result is premultiplied, or "
                          "straight after dividing, whatever the input's last channel was said to be."};

    void plan(Plan& plan) const override {
        plan.launch(kernel).bind("has_alpha", has_alpha(plan.info(src).layout) ? 1 : 0);
    }

    void reference(Reference& r) const override {
        if (r[mode] == Mode::divide) return set_from_premultiplied(r, dst, r[src], 1);
        r[dst] = premultiplied(r[src]);
        magnify(r, dst, scale_of(alpha_of(r[src])));
    }

    // A product; or a reciprocal, which has 2.5 ulps, and a product.
    Tolerance tolerance(const Stage& stage) const override {
        return roundings(stage[mode] == Mode::multiply ? 1 : 6);
    }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        if (input.type() != CV_8UC4) return false;
        cv::cvtColor(input, output,
                     stage[mode] == Mode::multiply ? cv::COLOR_RGBA2mRGBA : cv::COLOR_mRGBA2RGBA);
        return true;
    }
};
PIXVET_FILTER(Premultiply, "premultiply", "Multiplies each colour by alpha, or divides it");

}  // namespace pixvet::filters
