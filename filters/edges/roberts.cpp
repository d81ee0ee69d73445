#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct Roberts : Filter {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    BorderParam border{this};
    Kernel kernel{this, "edges/roberts.cl"};
    HiddenColourEraser eraser{this};
    Definition definition{this,
                          "The result is the hypotenuse of the two diagonal differences in the 2x2 square "
                          "that ends at the pixel. Alpha is left alone."};

    void plan(Plan& plan) const override {
        if (eraser.add_to(plan)) return;
        plan.launch(kernel).bind("black", black(plan.info(src)));
    }

    void reference(Reference& r) const override {
        r[dst] =
            in_strips(without_hidden_colour(r, src), 1, r[border], [](const cv::Mat& strip, cv::Mat& result) {
                cv::Mat one, two;
                cv::filter2D(strip, one, CV_64F, cv::Matx22d(1, 0, 0, -1));
                cv::filter2D(strip, two, CV_64F, cv::Matx22d(0, 1, -1, 0));
                cv::magnitude(one, two, result);
                keep_alpha(strip, result);
            });
    }

    // On a result of up to 2 sqrt(2): 1 for the differences, 1 for the sum of squares, and sqrt's 3 ulps.
    Tolerance tolerance(const Stage& /*stage*/) const override { return roundings(23); }
};
PIXVET_FILTER(Roberts, "roberts", "Shows edges as Roberts's cross");

}  // namespace pixvet::filters
