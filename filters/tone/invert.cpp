#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct Invert : Filter, ChangesMeaning {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    Kernel kernel{this, "tone/invert.cl"};

    void plan(Plan& plan) const override {
        plan.launch(kernel).bind("has_colour", has_colour(plan.info(src).layout) ? 1 : 0);
    }

    // An unsigned type could not hold the results.
    void change(const Stage& /*stage*/, Meaning& meaning) const override {
        if (!meaning.is_signed_integer()) meaning.require_white();
    }

    void reference(Reference& r) const override {
        cv::subtract(cv::Scalar::all(1), r[src], r[dst]);
        keep_alpha(r[src], r[dst]);
    }

    // One subtraction, whose result may be twice as large as either operand.
    Tolerance tolerance(const Stage& /*stage*/) const override { return roundings(2); }

    // OpenCV's fastest call, although it inverts alpha too.
    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        if (stage.info(src).depth == Depth::f32)
            cv::subtract(cv::Scalar::all(1), input, output);
        else
            cv::bitwise_not(input, output);
        return true;
    }
};
PIXVET_FILTER(Invert, "invert", "Makes a negative, and leaves alpha alone");

}  // namespace pixvet::filters
