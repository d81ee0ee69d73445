#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

#include "weighed_sum.hpp"

namespace pixvet::filters {

struct SeparableFilter : Filter {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    Param<std::vector<double>> across{
        this, "across", {1}, {-1e6, 1e6}, "The weights along a row, from the left"};
    Param<std::vector<double>> down{this, "down", {}, {-1e6, 1e6}, "Those down a column, if they differ"};
    BorderParam border{this};
    Definition definition{this,
                          "As cv::sepFilter2D, with up to 1023 weights on each axis, which are not "
                          "normalised. Straight alpha is left alone."};
    Examples examples{this, {"-1|0.5|2|-0.25:0.2|0.3|0.6", "0.25|0.5|0.25", "0.1|0.1|0.2|0.2|0.2|0.1|0.1:1"}};

    std::vector<double> weights(const Stage& stage, bool is_down) const {
        std::vector<double> list = is_down && !stage[down].empty() ? stage[down] : stage[across];
        if (list.size() > 1023) throw InputError("an axis may have at most 1023 weights");
        return list;
    }

    static std::vector<float> in_floats(const std::vector<double>& list) {
        return {list.begin(), list.end()};
    }

    bool keeps_alpha(const Stage& stage) const {
        return sum_keeps_alpha(stage.info(src),
                               cv::sum(weights(stage, false))[0] * cv::sum(weights(stage, true))[0]);
    }

    void plan(Plan& plan) const override {
        plan.reduce(WindowSum{.across = in_floats(weights(plan, false)),
                              .down = in_floats(weights(plan, true)),
                              .keeps_alpha = keeps_alpha(plan)},
                    plan[border]);
    }

    void reference(Reference& r) const override {
        const std::vector<double> x = weights(r, false), y = weights(r, true);
        if (is_straight(r.info(src)))
            r[dst] = weighed_sum(weighed_sum(r[src], cv::Mat(x).t(), r[border]), cv::Mat(y), r[border]);
        else
            r[dst] = in_strips(
                r[src], static_cast<int>(std::max(x.size(), y.size())) / 2, r[border],
                [&](const cv::Mat& strip, cv::Mat& result) { cv::sepFilter2D(strip, result, CV_64F, x, y); });
        if (keeps_alpha(r)) keep_alpha(r[src], r[dst]);
    }

    // In each pass: the weights, their products, and an addition for each tap but the first. Weighing takes
    // four such sums.
    Tolerance tolerance(const Stage& stage) const override {
        const std::vector<double> x = weights(stage, false), y = weights(stage, true);
        const int sums = is_straight(stage.info(src)) ? 4 : 1;
        return roundings(
            (sums * static_cast<double>(x.size() + y.size() + 2) + weighing_roundings(stage.info(src))) *
            cv::norm(x, cv::NORM_L1) * cv::norm(y, cv::NORM_L1));
    }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        if (stage[border] == Border::wrap) return false;
        cv::sepFilter2D(input, output, -1, in_floats(weights(stage, false)), in_floats(weights(stage, true)),
                        {-1, -1}, 0, opencv_border(stage[border]));
        return true;
    }
};
PIXVET_FILTER(SeparableFilter, "separable", "Weighs each row's pixels, and then each column's");

}  // namespace pixvet::filters
