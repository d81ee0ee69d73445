#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

#include "weighed_sum.hpp"

namespace pixvet::filters {

struct Convolve : Filter {
    enum class Result { sum = 0, absolute = 1 };

    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    Param<std::vector<double>> matrix{this, "matrix", {1}, {-1e6, 1e6}, "The weights, row by row"};
    Param<int> columns{this, "columns", 0, {1, 255}, "How many a row has; 0 means that the matrix is square"};
    Param<float> scale{this,
                       "scale",
                       1,
                       {-1000, 1000},
                       "What the sum is multiplied by; 0 means 1 over the sum of the weights"};
    Param<float> offset{this, "offset", 0, {-1, 1}, "What is then added"};
    Param<Result> result{this, "result", Result::sum, {"sum", "absolute"}, "Whether to drop the sign"};
    BorderParam border{this};
    Kernel kernel{this, "smoothing/convolve.cl", "convolve"};
    Kernel weighed{this, "smoothing/convolve.cl", "convolve_weighed"};
    Definition definition{this,
                          "As cv::filter2D: the matrix is not mirrored, and an even side has its extra pixel "
                          "before the centre. Straight alpha is left alone."};
    Examples examples{this, {"1|-2|3|0.5|4|-1:3:0:0.1", "-2|-1|0|-1|1|1|0|1|2"}};

    /// Scaled.
    cv::Mat_<double> weights(const Stage& stage) const {
        const cv::Mat all(stage[matrix], true);
        const int width = stage[columns] != 0 ? stage[columns] : cvRound(std::sqrt(all.rows));
        if (stage[columns] == 0 ? width * width != all.rows : all.rows % width != 0)
            throw InputError(concat(all.rows, " weights make no ",
                                    stage[columns] == 0 ? "square" : "whole rows",
                                    ": set 'columns' to the length of a row"));
        const double total = cv::sum(all)[0];
        return all.reshape(1, all.rows / width) * (stage[scale] != 0        ? stage.value(scale)
                                                   : std::abs(total) > 1e-9 ? 1 / total
                                                                            : 1);
    }

    bool keeps_alpha(const Stage& stage) const {
        return sum_keeps_alpha(stage.info(src), stage[offset] == 0 ? cv::sum(weights(stage))[0] : 0);
    }

    void plan(Plan& plan) const override {
        const cv::Mat_<double> all = weights(plan);
        std::array<float, 4> offsets = colour_mask(plan.info(src).layout);
        offsets[3] = 1;
        for (float& channel : offsets) channel *= plan[offset];
        const std::vector<float> list(all.begin(), all.end());
        const auto launch = [&](const Kernel& one) -> Pass& {
            return plan.launch(one)
                .bind("weights", list)
                .bind("columns", all.cols)
                .bind("rows", all.rows)
                .bind("offset", offsets)
                .bind("absolute", plan[result])
                .bind("black", black(plan.info(src)));
        };
        Pass& plain = launch(kernel).bind("keeps_alpha", keeps_alpha(plan) ? 1 : 0);
        if (!is_straight(plan.info(src))) return;
        // A launch of its own, so that opaque pixels round their ties as they do without alpha.
        const Temporary unweighed = plan.temporary(plan.info(src));
        plain.bind("dst", unweighed);
        launch(weighed).bind("unweighed", unweighed).bind("totals", totals_of(list));
    }

    void reference(Reference& r) const override {
        const cv::Mat all = weights(r);
        if (is_straight(r.info(src)))
            r[dst] = weighed_sum(r[src], all, r[border]) + cv::Scalar::all(r.value(offset));
        else
            r[dst] = in_strips(r[src], std::max(all.cols, all.rows) / 2, r[border],
                               [&](const cv::Mat& strip, cv::Mat& sums) {
                                   cv::filter2D(strip, sums, CV_64F, all, {-1, -1}, r.value(offset));
                               });
        if (r[result] == Result::absolute) r[dst] = cv::abs(r[dst]);
        if (keeps_alpha(r)) keep_alpha(r[src], r[dst]);
    }

    // The weights, their products, and an addition for each, on the largest sum that there can be. Weighing
    // takes four such sums, a product, a quotient of 2.5 ulps, and six more to apply it.
    Tolerance tolerance(const Stage& stage) const override {
        const cv::Mat all = weights(stage);
        const int sum = cv::countNonZero(all) + 2;
        return roundings((is_straight(stage.info(src)) ? 4 * sum + 12 : sum) *
                         (cv::norm(all, cv::NORM_L1) + std::abs(stage.value(offset))));
    }

    // It drops negative sums.
    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        if (stage[border] == Border::wrap) return false;
        cv::filter2D(input, output, -1, cv::Mat_<float>(weights(stage)), {-1, -1},
                     stage.value(offset) * white(stage.info(src).depth), opencv_border(stage[border]));
        return true;
    }
};
PIXVET_FILTER(Convolve, "convolve", "Weighs each pixel's neighbours by any matrix");

}  // namespace pixvet::filters
