#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct AdaptiveThreshold : Filter {
    enum class Method { mean = 0, gaussian = 1 };

    ReadOnlyImage src{this, "src", ReadOnlyImage::gray};
    WriteOnlyImage dst{this, "dst", like(src)};
    Param<int> size{this, "size", 15, {3, 255, true}, "The side of the neighbourhood"};
    Param<float> offset{
        this, "offset", 0.02f, {-1, 1}, "How far below its neighbourhood a pixel may be and still be white"};
    Param<Method> method{
        this, "method", Method::mean, {"mean", "gaussian"}, "How the neighbours are weighed"};
    BorderParam border{this, Border::replicate};
    Kernel kernel{this, "tone/adaptive_threshold.cl"};
    Definition definition{this,
                          "As in OpenCV, the mean is rounded to the picture's depth, and a Gaussian's sigma "
                          "is 0.15 * size + 0.35."};
    Examples examples{this, {"5:0.03", "15:0.04"}};

    double sigma(const Stage& stage) const { return 0.15 * stage[size] + 0.35; }

    void plan(Plan& plan) const override {
        const Temporary mean = plan.temporary(plan.info(src));
        const std::string blur =
            plan[method] == Method::mean ? "box=" : concat("gaussian=", sigma(plan), ":");
        plan.run(concat("[src]", blur, plan[size], ":", choice_name(plan, border), "[mean]"))
            .bind("mean", mean);
        plan.launch(kernel).bind("mean", mean);
    }

    void reference(Reference& r) const override {
        const cv::Mat gray = colours_of(r[src]);
        const auto [mean, factors] = weighed_mean(
            r[src], r.info(src), r[size] / 2, r[border], [&](const cv::Mat& strip, cv::Mat& result) {
                if (r[method] == Method::mean) return cv::blur(strip, result, {r[size], r[size]});
                cv::GaussianBlur(strip, result, {r[size], r[size]}, sigma(r));
            });
        const cv::Mat margin = gray - colours_of(mean) + r.value(offset);
        cv::threshold(margin, r[dst], 0, 1, cv::THRESH_BINARY);
        r[dst] = joined(r[dst], alpha_of(r[src]), r.info(dst).layout);
        const double error =
            roundings(2 * r[size] + 8 + weighing_roundings(r.info(src))).arithmetic * scale_of(gray);
        const cv::Mat doubt = stage_rounding(r.info(src)).arithmetic + error * colours_of(factors);
        leave_undecided(r, dst, cv::abs(margin) <= doubt);
    }

    Tolerance tolerance(const Stage& /*stage*/) const override { return exact; }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        if (input.type() != CV_8U || stage[border] != Border::replicate) return false;
        cv::adaptiveThreshold(input, output, 255, static_cast<int>(stage[method]), cv::THRESH_BINARY,
                              stage[size], 255 * stage.value(offset));
        return true;
    }
};
PIXVET_FILTER(AdaptiveThreshold, "adaptive_threshold",
              "Makes each pixel black or white by its neighbourhood's mean");

}  // namespace pixvet::filters
