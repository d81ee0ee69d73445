#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct Gray : Filter {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", [this](const Stage& stage) {
                           ImageInfo info = stage.info(src);
                           info.layout = has_alpha(info.layout) ? Layout::gray_alpha : Layout::gray;
                           return info;
                       }};
    Kernel kernel{this, "colour/gray.cl"};
    Definition definition{this,
                          "The result is 0.299 R + 0.587 G + 0.114 B, on the values as they are stored."};

    void plan(Plan& plan) const override {
        using Weights = std::array<float, 4>;
        plan.launch(kernel).bind(
            "weights", has_colour(plan.info(src).layout) ? Weights{0.299f, 0.587f, 0.114f} : Weights{1});
    }

    // cv::cvtColor takes no doubles.
    void reference(Reference& r) const override {
        if (!has_colour(r.info(src).layout)) return r[src].copyTo(r[dst]);
        const cv::Matx<double, 2, 4> mix(0.299, 0.587, 0.114, 0, 0, 0, 0, 0);
        cv::transform(r[src], r[dst], cv::Mat(mix)(cv::Rect(0, 0, r[src].channels(), r[src].channels() - 2)));
        keep_alpha(r[src], r[dst]);
    }

    // The weights, their products and two additions.
    Tolerance tolerance(const Stage& /*stage*/) const override { return roundings(4); }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        if (!has_colour(stage.info(src).layout)) return false;
        cv::cvtColor(input, output, input.channels() == 3 ? cv::COLOR_RGB2GRAY : cv::COLOR_RGBA2GRAY);
        return true;
    }
};
PIXVET_FILTER(Gray, "gray", "Turns colour to gray by the weights of Rec. 601, and keeps alpha");

}  // namespace pixvet::filters
