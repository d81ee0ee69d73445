#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct Laplacian : Filter {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    Param<int> size{this, "size", 1, {1, 5, true}, "OpenCV's aperture; 1 takes the four nearest neighbours"};
    BorderParam border{this};
    HiddenColourEraser eraser{this};
    Definition definition{
        this, "The result is the absolute value of cv::Laplacian, which is not scaled. Alpha is left alone."};
    Examples examples{this, {"3", "1"}};

    void plan(Plan& plan) const override {
        if (eraser.add_to(plan)) return;
        const std::array matrices{"0 1 0 1 -4 1 0 1 0", "2 0 2 0 -8 0 2 0 2",
                                  "2 4 4 4 2 4 0 -8 0 4 4 -8 -24 -8 4 4 0 -8 0 4 2 4 4 4 2"};
        // convolve leaves premultiplied alpha alone, unlike data.
        plan.run(concat("[src]convolve=", matrices.at(plan[size] / 2),
                        ":result=absolute:border=", choice_name(plan, border), "[dst]"),
                 Alpha::premultiplied);
    }

    void reference(Reference& r) const override {
        r[dst] = in_strips(without_hidden_colour(r, src), 2, r[border],
                           [&](const cv::Mat& strip, cv::Mat& result) {
                               cv::Laplacian(strip, result, CV_64F, r[size]);
                               result = cv::abs(result);
                               keep_alpha(strip, result);
                           });
    }

    // An addition for each weight that is not 0, on the sum of their magnitudes.
    Tolerance tolerance(const Stage& stage) const override {
        return roundings(std::array{5 * 8, 5 * 16, 21 * 112}.at(stage[size] / 2));
    }

    // It drops negative results.
    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        if (stage[border] == Border::wrap) return false;
        cv::Laplacian(input, output, -1, stage[size], 1, 0, opencv_border(stage[border]));
        return true;
    }
};
PIXVET_FILTER(Laplacian, "laplacian", "Shows edges and spots as the sum of the second derivatives");

}  // namespace pixvet::filters
