#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct Guided : Filter {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    Param<int> radius{this, "radius", 4, {1, 300}, "Of the square windows"};
    Param<float> eps{this, "eps", 0.01f, {1e-6, 1}, "The variance below which a window counts as flat"};
    BorderParam border{this, Border::reflect};
    Kernel squaring{this, "smoothing/guided.cl", "guided_square"};
    Kernel fit{this, "smoothing/guided.cl", "guided_fit"};
    Kernel kernel{this, "smoothing/guided.cl", "guided"};
    Definition definition{this,
                          "This is the filter of He, Sun and Tang, in which each colour is its own guide. "
                          "Straight alpha is left alone."};
    Examples examples{this, {"1:0.04", "4:0.02"}};

    void plan(Plan& plan) const override {
        const ImageInfo floats{plan.info(src).size, plan.info(src).layout, Depth::f32, plan.info(src).alpha};
        const int keeps_alpha = has_ordinary_alpha(floats) ? 0 : 1;
        const auto make = [&] { return plan.temporary(floats); };
        const Temporary mean = make(), squares = make(), square = make(), gain = make(), bias = make(),
                        mean_gain = make(), mean_bias = make();
        const std::string box = concat("box=", 2 * plan[radius] + 1, ":", choice_name(plan, border));
        plan.run(concat("[src]format=32f,", box, "[mean]")).bind("mean", mean);
        plan.launch(squaring).bind("dst", squares).bind("keeps_alpha", keeps_alpha);
        plan.run(box).bind("in", squares).bind("out", square);
        plan.launch(fit)
            .bind("mean", mean)
            .bind("square", square)
            .bind("gain", gain)
            .bind("bias", bias)
            .bind("weighs", alpha_flag(floats))
            .bind("keeps_alpha", keeps_alpha);
        plan.run(box).bind("in", gain).bind("out", mean_gain);
        plan.run(box).bind("in", bias).bind("out", mean_bias);
        plan.launch(kernel).bind("gain", mean_gain).bind("bias", mean_bias).bind("keeps_alpha", keeps_alpha);
    }

    void reference(Reference& r) const override {
        const int side = 2 * r[radius] + 1;
        const cv::Mat& v = r[src];
        const bool weighs = is_straight(r.info(src));
        const auto weighed = [&](const cv::Mat& values) {
            cv::Mat image = values.clone();
            if (weighs) keep_alpha(v, image);
            return weighed_mean(image, r.info(src), r[radius], r[border],
                                [&](const cv::Mat& strip, cv::Mat& result) {
                                    cv::blur(strip, result, {side, side});
                                });
        };
        const auto box = [&](const cv::Mat& image) { return weighed(image).values; };
        const cv::Mat mean = box(v), variance = box(v.mul(v)) - mean.mul(mean);
        const cv::Mat spread = variance + cv::Scalar::all(r.value(eps)), gain = variance / spread;
        r[dst] = box(gain).mul(v) + box(mean - gain.mul(mean));
        if (weighs) {
            keep_alpha(v, r[dst]);
            magnify(r, dst, weighed(cv::Mat(v.size(), v.type(), cv::Scalar::all(1))).factors);
        }
        // A variance is a difference of squares. Its error reaches a pixel by the gain's slope, times the
        // pixel's distance from the window's mean; this is the root mean square of that over its windows.
        const cv::Mat slope = r.value(eps) / spread.mul(spread), power = slope.mul(slope);
        cv::Mat reach = cv::abs(box(power).mul(v.mul(v)) - 2 * box(power.mul(mean)).mul(v) +
                                box(power.mul(mean.mul(mean))));
        cv::sqrt(reach, reach);
        if (weighs) keep_alpha(cv::Mat::zeros(v.size(), v.type()), reach);
        magnify(r, dst, cv::Scalar::all(1) + reach * scale_of(v));
    }

    // Three means, each as in box, go into a variance, and three into the result; then 10 for the fit.
    Tolerance tolerance(const Stage& stage) const override {
        return roundings(3 * (2 * (2 * stage[radius] + 2) + weighing_roundings(stage.info(src))) + 10);
    }
};
PIXVET_FILTER(Guided, "guided", "Smooths flat areas and keeps edges, by a linear fit in each window");

}  // namespace pixvet::filters
