#include <pixvet/kit.hpp>

#include "morphology.hpp"

namespace pixvet::filters {

template <cv::MorphTypes Operation>
struct Compound : MorphologyFilter {
    static constexpr bool subtracts = Operation != cv::MORPH_OPEN && Operation != cv::MORPH_CLOSE;

    void plan(Plan& plan) const override {
        if (eraser.add_to(plan)) return;
        const std::string values =
            concat("=", plan[size], ":", choice_name(plan, shape), ":", choice_name(plan, border));
        const std::string erode = "erode" + values, dilate = "dilate" + values;
        const std::map<int, std::string> chains{
            {cv::MORPH_OPEN, concat("[src]", erode, ",", dilate, "[dst]")},
            {cv::MORPH_CLOSE, concat("[src]", dilate, ",", erode, "[dst]")},
            {cv::MORPH_GRADIENT, concat("[src]", dilate, "[a]; [src]", erode, "[b]; [a][b]subtract[dst]")},
            {cv::MORPH_TOPHAT, concat("[src]open", values, "[b]; [src][b]subtract[dst]")},
            {cv::MORPH_BLACKHAT, concat("[src]close", values, "[a]; [a][src]subtract[dst]")}};
        plan.run(chains.at(Operation));
    }

    void reference(Reference& r) const override {
        const cv::Mat in = without_hidden_colour(r, src);
        const auto erode = [&](const cv::Mat& image) { return extreme(r, image, cv::MORPH_ERODE); };
        const auto dilate = [&](const cv::Mat& image) { return extreme(r, image, cv::MORPH_DILATE); };
        const auto subtract = [&](const cv::Mat& a, const cv::Mat& b) {
            r[dst] = a - b;
            keep_alpha(a, r[dst]);
        };
        if (Operation == cv::MORPH_OPEN) r[dst] = dilate(erode(in));
        if (Operation == cv::MORPH_CLOSE) r[dst] = erode(dilate(in));
        if (Operation == cv::MORPH_GRADIENT) subtract(dilate(in), erode(in));
        if (Operation == cv::MORPH_TOPHAT) subtract(in, dilate(erode(in)));
        if (Operation == cv::MORPH_BLACKHAT) subtract(erode(dilate(in)), in);
    }

    // A difference may be twice as large as either operand.
    Tolerance tolerance(const Stage& /*stage*/) const override { return subtracts ? roundings(2) : exact; }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        return call_morphology(stage, input, output, Operation);
    }
};

using Open = Compound<cv::MORPH_OPEN>;
using Close = Compound<cv::MORPH_CLOSE>;
using Gradient = Compound<cv::MORPH_GRADIENT>;
using TopHat = Compound<cv::MORPH_TOPHAT>;
using BlackHat = Compound<cv::MORPH_BLACKHAT>;
PIXVET_FILTER(Open, "open", "Erodes and then dilates, which removes bright specks");
PIXVET_FILTER(Close, "close", "Dilates and then erodes, which fills dark gaps");
PIXVET_FILTER(Gradient, "gradient", "Subtracts the erosion from the dilation, which leaves outlines");
PIXVET_FILTER(TopHat, "tophat", "Subtracts the opening from the picture, which leaves small bright things");
PIXVET_FILTER(BlackHat, "blackhat", "Subtracts the picture from its closing, which leaves small dark things");

}  // namespace pixvet::filters
