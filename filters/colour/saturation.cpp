#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct Saturation : Filter {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    Param<float> amount{this, "amount", 1, {0, 10}, "0 gives gray, and 1 changes nothing"};
    ColourMatrix mixer{this};
    Definition definition{this,
                          "Each colour becomes Y + amount * (colour - Y), where Y is the luma of Rec. 601."};
    Examples examples{this, {"1.8", "0.4"}};

    void plan(Plan& plan) const override {
        ColourMatrix::Rows rows = ColourMatrix::identity;
        for (int row = 0; row < 3; ++row)
            for (int c = 0; c < 3; ++c)
                rows[row][c] =
                    plan.value(amount) * rows[row][c] + (1 - plan.value(amount)) * ColourMatrix::luma[c];
        mixer.add_to(plan, src, dst, rows);
    }

    void reference(Reference& r) const override {
        if (!has_colour(r.info(src).layout)) return r[src].copyTo(r[dst]);
        cv::Mat y;
        cv::transform(colours_of(r[src]), y, cv::Matx13d(0.299, 0.587, 0.114));
        cv::addWeighted(r[src], r.value(amount), repeated(y, r[src].channels()), 1 - r.value(amount), 0,
                        r[dst]);
        keep_alpha(r[src], r[dst]);
    }

    // The weights, their products and two additions, on the largest sum that a row can have.
    Tolerance tolerance(const Stage& stage) const override {
        return roundings(4 * std::max(1.0, 2 * stage.value(amount) - 1));
    }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        if (input.channels() < 3) return false;
        cv::Mat matrix = cv::Mat::eye(input.channels(), input.channels(), CV_64F);
        matrix({0, 0, 3, 3}) =
            stage.value(amount) * matrix({0, 0, 3, 3}) +
            (1 - stage.value(amount)) * cv::repeat(cv::Mat(cv::Matx13d(0.299, 0.587, 0.114)), 3, 1);
        cv::transform(input, output, matrix);
        return true;
    }
};
PIXVET_FILTER(Saturation, "saturation", "Makes colours stronger or weaker");

}  // namespace pixvet::filters
