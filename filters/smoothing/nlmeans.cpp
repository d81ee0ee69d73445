#include <numbers>
#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct NlMeans : Filter {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    Param<float> strength{
        this, "strength", 0.05f, {0.001, 1}, "About the noise's standard deviation, as a fraction of white"};
    Param<int> patch{this, "patch", 3, {1, 9, true}, "The side of the squares that are compared"};
    Param<int> search{
        this, "search", 11, {1, 31, true}, "The side of the square in which they are looked for"};
    BorderParam border{this};
    Kernel kernel{this, "smoothing/nlmeans.cl"};
    Definition definition{
        this,
        "As in OpenCV, a pixel's weight is exp(-d / strength^2), where d is the mean squared difference of "
        "the patches. The time grows with patch^2 * search^2. Straight alpha is left alone."};
    Examples examples{this, {"0.3:3:3", "0.1:3:5"}};

    void plan(Plan& plan) const override {
        const int values = plan[patch] * plan[patch] * (has_colour(plan.info(src).layout) ? 3 : 1);
        plan.launch(kernel)
            .bind("falloff",
                  static_cast<float>(-std::numbers::log2e / values / std::pow(plan.value(strength), 2)))
            .bind("weighs", alpha_flag(plan.info(src)))
            .bind("keeps_alpha", has_ordinary_alpha(plan.info(src)) ? 0 : 1)
            .bind("black", black(plan.info(src)));
    }

    // cv::fastNlMeansDenoising takes only integers, and drops small weights.
    void reference(Reference& r) const override {
        const int reach = r[search] / 2, half = r[patch] / 2;
        const ImageInfo& info = r.info(src);
        r[dst] = in_strips(r[src], reach + half, r[border], [&](const cv::Mat& strip, cv::Mat& result) {
            const cv::Mat wide = cv::Mat(strip).adjustROI(half, half, half, half);
            const cv::Mat ones = cv::Mat::ones(r[patch], 1, CV_64F);
            const int channels = strip.channels();
            result = cv::Mat::zeros(strip.size(), strip.type());
            cv::Mat total = result.clone(), distance, shown, weight;
            for (int i = 0; i < r[search] * r[search]; ++i) {
                const int x = i % r[search] - reach, y = i / r[search] - reach;
                const cv::Mat gap = colours_of(shifted(wide, x, y) - wide);
                const cv::Mat both = weights_of(shifted(wide, x, y), info).mul(weights_of(wide, info));
                cv::transform(gap.mul(gap), distance,
                              cv::Mat::ones(1, gap.channels(), CV_64F) / gap.channels());
                cv::sepFilter2D(distance.mul(both), distance, CV_64F, ones, ones);
                cv::sepFilter2D(both, shown, CV_64F, ones, ones);
                distance /= cv::max(shown, DBL_MIN);
                cv::exp(distance({{half, half}, strip.size()}) / -std::pow(r.value(strength), 2), weight);
                const cv::Mat weights =
                    repeated(weight.mul(weights_of(shifted(strip, x, y), info)), channels);
                cv::accumulateProduct(shifted(strip, x, y), weights, result);
                total += weights;
            }
            result /= total;
        });
        keep_straight_alpha(r, src, dst);
    }

    // Both sums have an addition for each place that is searched. A weight e^-t is off by 6 + t (patch^2 + 6)
    // roundings, which e^-t damps; the products, the quotient and the centre add about 18.
    Tolerance tolerance(const Stage& stage) const override {
        return roundings(2 * stage[search] * stage[search] + stage[patch] * stage[patch] + 30);
    }
};
PIXVET_FILTER(NlMeans, "nlmeans", "Removes noise by averaging pixels whose surroundings are alike");

}  // namespace pixvet::filters
