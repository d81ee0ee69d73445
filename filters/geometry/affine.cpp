#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

#include "warp.hpp"

namespace pixvet::filters {

struct Affine : Filter {
    ReadOnlyImage src{this, "src"};
    Param<std::vector<double>> matrix{this,
                                      "matrix",
                                      {1, 0, 0, 0, 1, 0},
                                      {-farthest, farthest},
                                      "2x3, row by row, from a place in the input to one in the result"};
    Param<int> width{this, "width", 0, {1, longest_side}, "Of the result; 0 means the input's"};
    Param<int> height{this, "height", 0, {1, longest_side}, "Of the result; 0 means the input's"};
    WriteOnlyImage dst{this, "dst", sized(src, width, height)};
    BorderParam border{this, Border::constant};
    Kernel kernel{this, "geometry/affine.cl"};
    Definition definition{
        this, "As cv::warpAffine: pixels' centres are at whole numbers, and sampling is bilinear."};
    Examples examples{this, {"1.3|-0.4|2.5|0.2|0.7|-1.25:23:9", "0.9|0.25|-10|-0.1|0.9|20"}};

    void plan(Plan& plan) const override {
        const std::vector<double> m = list_of(plan, matrix, {6});
        const double determinant = m[0] * m[4] - m[1] * m[3];
        if (determinant == 0)
            throw InputError("the matrix flattens the picture to a line, and has no inverse");
        const cv::Matx23d adjugate(m[4], -m[1], m[1] * m[5] - m[2] * m[4], -m[3], m[0],
                                   m[2] * m[3] - m[0] * m[5]);
        launch_affine(plan, kernel, plan.info(src), plan.info(dst).size, adjugate * (1 / determinant));
    }

    void reference(Reference& r) const override {
        cv::Matx23d inverse;
        cv::invertAffineTransform(cv::Matx23d(r[matrix].data()), inverse);
        warp(r, src, dst, r[border], [&](int x, int y) { return inverse * cv::Vec3d(x, y, 1); });
    }

    Tolerance tolerance(const Stage& stage) const override { return bilinear_tolerance(stage.info(src)); }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        const Size size = stage.info(dst).size;
        cv::warpAffine(input, output, cv::Matx23d(stage[matrix].data()), {size.width, size.height},
                       cv::INTER_LINEAR, opencv_border(stage[border]));
        return true;
    }
};
PIXVET_FILTER(Affine, "affine", "Scales, shears, turns and moves by a matrix");

}  // namespace pixvet::filters
