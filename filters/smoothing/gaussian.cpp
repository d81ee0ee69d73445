#include <cmath>
#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct Gaussian : Filter {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    Param<float> sigma{this, "sigma", 1, {0.1, 100}, "The standard deviation, in pixels"};
    Param<int> size{this, "size", 0, {1, 601, true}, "The side of the window; 0 means 2*ceil(3*sigma)+1"};
    BorderParam border{this};
    Definition definition{this, "The result is the mean of a square, weighted by exp(-d^2 / (2 sigma^2))."};
    Examples examples{this, {"1:5", "3:19"}};

    int side(const Stage& s) const {
        return s[size] != 0 ? s[size] : 2 * static_cast<int>(std::ceil(3 * s.value(sigma))) + 1;
    }

    void plan(Plan& plan) const override {
        const int radius = side(plan) / 2;
        const auto bell = [&](int i) { return std::exp(-0.5 * std::pow(i / plan.value(sigma), 2)); };
        double total = 0;
        for (int i = -radius; i <= radius; ++i) total += bell(i);
        std::vector<float> weights;
        for (int i = -radius; i <= radius; ++i) weights.push_back(static_cast<float>(bell(i) / total));
        plan.reduce(WindowSum{weights, weights}, plan[border]);
    }

    void reference(Reference& r) const override {
        const auto [values, factors] = weighed_mean(
            r[src], r.info(src), side(r) / 2, r[border], [&](const cv::Mat& strip, cv::Mat& result) {
                cv::GaussianBlur(strip, result, {side(r), side(r)}, r.value(sigma));
            });
        r[dst] = values;
        magnify(r, dst, factors);
    }

    // In each pass: the weights, their products, and an addition for each tap but the first.
    Tolerance tolerance(const Stage& stage) const override {
        return roundings(2 * (side(stage) + 1) + weighing_roundings(stage.info(src)));
    }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        if (stage[border] == Border::wrap) return false;
        cv::GaussianBlur(input, output, {side(stage), side(stage)}, stage.value(sigma), 0,
                         opencv_border(stage[border]));
        return true;
    }
};
PIXVET_FILTER(Gaussian, "gaussian", "Blurs with a Gaussian bell");

}  // namespace pixvet::filters
