#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct Unsharp : Filter {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    Param<float> sigma{this, "sigma", 1, {0.1, 100}, "Of the blur, in pixels"};
    Param<float> amount{this, "amount", 1, {-1, 10}, "How much of the detail is added"};
    Param<float> threshold{
        this, "threshold", 0, {0, 1}, "How much of each difference counts as noise, and is not added"};
    BorderParam border{this};
    Kernel kernel{this, "smoothing/unsharp.cl"};
    Definition definition{this,
                          "The detail is the picture less its gaussian, which is rounded to the picture's "
                          "depth. Straight alpha is left alone."};
    Examples examples{this, {"0.6:1.5:0.02", "1.5:1.5"}};

    int side(const Stage& stage) const { return 2 * cvCeil(3 * stage.value(sigma)) + 1; }

    void plan(Plan& plan) const override {
        const Temporary soft = plan.temporary(plan.info(src));
        plan.run(concat("[src]gaussian=", plan.value(sigma), ":border=", choice_name(plan, border), "[soft]"))
            .bind("soft", soft);
        plan.launch(kernel)
            .bind("soft", soft)
            .bind("keeps_alpha", has_ordinary_alpha(plan.info(src)) ? 0 : 1);
    }

    void reference(Reference& r) const override {
        const auto [soft, factors] = weighed_mean(
            r[src], r.info(src), side(r) / 2, r[border], [&](const cv::Mat& strip, cv::Mat& result) {
                cv::GaussianBlur(strip, result, {side(r), side(r)}, r.value(sigma));
            });
        const cv::Mat detail = cv::Mat(r[src] - soft).reshape(1);
        const cv::Mat beyond =
            cv::max(detail - r.value(threshold), 0.0) + cv::min(detail + r.value(threshold), 0.0);
        r[dst] = r[src] + r.value(amount) * beyond.reshape(soft.channels());
        if (!is_straight(r.info(src))) return;
        keep_alpha(r[src], r[dst]);
        // Dividing by alpha magnifies the blur's error, but not its rounding.
        const double share = blur_error(r) / (blur_error(r) + stage_rounding(r.info(src)).arithmetic);
        magnify(r, dst, factors * share + cv::Scalar::all(1 - share));
    }

    // The blur's own; then two differences, a product and a sum, each of up to twice white.
    double blur_error(const Stage& stage) const {
        return roundings(2 * (side(stage) + 1) + weighing_roundings(stage.info(src)) + 10).arithmetic;
    }

    Tolerance tolerance(const Stage& stage) const override {
        const double blur = stage_rounding(stage.info(src)).arithmetic + blur_error(stage);
        return {std::abs(stage.value(amount)) * blur + roundings(1).arithmetic};
    }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        if (stage[border] == Border::wrap || stage[threshold] != 0) return false;
        cv::GaussianBlur(input, output, {side(stage), side(stage)}, stage.value(sigma), 0,
                         opencv_border(stage[border]));
        cv::addWeighted(input, 1 + stage.value(amount), output, -stage.value(amount), 0, output);
        return true;
    }
};
PIXVET_FILTER(Unsharp, "unsharp", "Sharpens by adding what a blur takes away");

}  // namespace pixvet::filters
