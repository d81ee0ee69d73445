#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct Bilateral : Filter {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    Param<int> diameter{
        this, "diameter", 5, {1, 63}, "Of the round window, whose radius is half of it and at least 1"};
    Param<float> sigma_color{
        this, "sigma_color", 0.1f, {0.001, 10}, "How unlike a pixel may be, as a fraction of white"};
    Param<float> sigma_space{this, "sigma_space", 3, {0.1, 1000}, "How far away a pixel may be, in pixels"};
    BorderParam border{this};
    Kernel kernel{this, "smoothing/bilateral.cl"};
    Definition definition{this,
                          "The result is the mean of a disc, weighted by Gaussians of the distance and of "
                          "the difference in colour. That is the sum of the colours' absolute differences. "
                          "Straight alpha is left alone."};
    Examples examples{this, {"2:1:0.5", "9:0.157:3"}};

    int radius(const Stage& stage) const { return std::max(stage[diameter] / 2, 1); }

    void plan(Plan& plan) const override {
        plan.launch(kernel)
            .bind("radius", radius(plan))
            .bind("weighs", alpha_flag(plan.info(src)))
            .bind("black", black(plan.info(src)));
    }

    // cv::bilateralFilter takes no doubles and no alpha, and looks float weights up in a coarse table.
    void reference(Reference& r) const override {
        const int n = radius(r);
        const int channels = r[src].channels();
        cv::Mat colours = cv::Mat::ones(1, channels, CV_64F);
        if (has_alpha(r.info(src).layout)) colours.col(channels - 1) = 0;
        r[dst] = in_strips(r[src], n, r[border], [&](const cv::Mat& strip, cv::Mat& result) {
            result = cv::Mat::zeros(strip.size(), strip.type());
            cv::Mat total = result.clone(), change, weight, weights;
            for (int y = -n; y <= n; ++y) {
                for (int x = -n; x <= n; ++x) {
                    if (std::hypot(x, y) > n) continue;
                    cv::absdiff(shifted(strip, x, y), strip, change);
                    cv::transform(change, weight, colours / r.value(sigma_color));
                    cv::exp(
                        -0.5 * (weight.mul(weight) + std::pow(std::hypot(x, y) / r.value(sigma_space), 2)),
                        weight);
                    cv::merge(std::vector(channels,
                                          cv::Mat(weight.mul(weights_of(shifted(strip, x, y), r.info(src))))),
                              weights);
                    cv::accumulateProduct(shifted(strip, x, y), weights, result);
                    total += weights;
                }
            }
            result /= total;
        });
        keep_straight_alpha(r, src, dst);
    }

    // Both sums have an addition for each of some 3.25 r^2 taps. A weight e^-t is off by 6 + 12t roundings,
    // which e^-t damps; with the products, the quotient and the centre, that comes to about 24.
    Tolerance tolerance(const Stage& stage) const override {
        return roundings(2 * 3.25 * radius(stage) * radius(stage) + 24);
    }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        const ImageInfo& info = stage.info(src);
        if (has_alpha(info.layout) || info.depth == Depth::u16) return false;
        cv::bilateralFilter(input, output, stage[diameter], stage.value(sigma_color) * white(info.depth),
                            stage.value(sigma_space), opencv_border(stage[border]));
        return true;
    }
};
PIXVET_FILTER(Bilateral, "bilateral", "Blurs among pixels of like colour, which keeps edges sharp");

}  // namespace pixvet::filters
