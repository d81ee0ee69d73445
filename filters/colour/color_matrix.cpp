#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct ColorMatrix : Filter {
    ReadOnlyImage src{this, "src", ReadOnlyImage::colour};
    WriteOnlyImage dst{this, "dst", like(src)};
    Param<std::vector<double>> matrix{
        this, "matrix", {1, 0, 0, 0, 1, 0, 0, 0, 1}, {-1000, 1000}, "Row by row: 3x3, 3x4, 4x4 or 4x5"};
    ColourMatrix mixer{this};
    Definition definition{
        this,
        "Each row gives one channel, from the weights of R, G and B, and of A if there are four rows. "
        "A further column is an offset."};
    Examples examples{
        this,
        {"0|1|0|0.1|0.5|0|0.5|-0.1|2|-1|0|0", "1|0|0|0|0|0|0.5|0|0.5|0|0|0|-1|0|1|0.3|0.6|0.1|0|0",
         "0.393|0.769|0.189|0.349|0.686|0.168|0.272|0.534|0.131"}};

    cv::Mat given(const Stage& stage) const {
        const std::vector<double> values = list_of(stage, matrix, {9, 12, 16, 20});
        return cv::Mat(values, true).reshape(1, values.size() < 16 ? 3 : 4);
    }

    void plan(Plan& plan) const override {
        const std::vector<double> values = list_of(plan, matrix, {9, 12, 16, 20});
        const std::size_t count = values.size() < 16 ? 3 : 4;
        const std::size_t columns = values.size() / count;
        ColourMatrix::Rows rows = ColourMatrix::identity;
        for (std::size_t i = 0; i < values.size(); ++i)
            rows[i / columns][i % columns < count ? i % columns : 4] = values[i];
        mixer.add_to(plan, src, dst, rows);
    }

    void reference(Reference& r) const override {
        const cv::Mat weights = given(r);
        cv::Mat mixed;
        cv::transform(weights.rows == 3 ? colours_of(r[src])
                                        : joined(colours_of(r[src]), alpha_of(r[src]), Layout::rgba),
                      mixed, weights);
        r[dst] = joined(colours_of(mixed), alpha_of(weights.rows == 3 ? r[src] : mixed), r.info(dst).layout);
    }

    // The weights, their products and four additions, on the largest sum that a row can have.
    Tolerance tolerance(const Stage& stage) const override {
        cv::Mat sums;
        cv::reduce(cv::abs(given(stage)), sums, 1, cv::REDUCE_SUM);
        return roundings(6 * cv::norm(sums, cv::NORM_INF));
    }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        const cv::Mat weights = given(stage);
        cv::Mat whole = cv::Mat::eye(input.channels(), input.channels() + 1, CV_64F);
        if (weights.rows > whole.rows) return false;
        weights.colRange(0, weights.rows).copyTo(whole({0, 0, weights.rows, weights.rows}));
        if (weights.cols > weights.rows)
            whole({whole.cols - 1, 0, 1, weights.rows}) =
                weights.col(weights.rows) * white(stage.info(src).depth);
        cv::transform(input, output, whole);
        return true;
    }
};
PIXVET_FILTER(ColorMatrix, "color_matrix", "Mixes the channels by a matrix");

}  // namespace pixvet::filters
