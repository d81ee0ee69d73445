#include <numbers>
#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

#include "warp.hpp"

namespace pixvet::filters {

struct Rotate : Filter {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    Param<float> degrees{this, "degrees", 0, {-3600, 3600}, "Counter-clockwise"};
    BorderParam border{this, Border::constant};
    Kernel kernel{this, "geometry/affine.cl"};
    Definition definition{this,
                          "The centre is ((width - 1) / 2, (height - 1) / 2), and sampling is bilinear."};
    Examples examples{this, {"-133.7", "90", "17"}};

    void plan(Plan& plan) const override {
        const Size size = plan.info(src).size;
        const double angle = plan.value(degrees) * std::numbers::pi / 180;
        const double c = std::cos(angle), s = std::sin(angle), x = (size.width - 1) / 2.0,
                     y = (size.height - 1) / 2.0;
        launch_affine(plan, kernel, plan.info(src), size,
                      {c, -s, x - c * x + s * y, s, c, y - s * x - c * y});
    }

    cv::Matx23d to_source(const Stage& stage) const {
        const auto [width, height] = stage.info(src).size;
        return cv::getRotationMatrix2D_(cv::Point2f(width - 1, height - 1) / 2, -stage.value(degrees), 1);
    }

    void reference(Reference& r) const override {
        warp(r, src, dst, r[border],
             [matrix = to_source(r)](int x, int y) { return matrix * cv::Vec3d(x, y, 1); });
    }

    Tolerance tolerance(const Stage& stage) const override { return bilinear_tolerance(stage.info(src)); }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        cv::warpAffine(input, output, to_source(stage), input.size(), cv::INTER_LINEAR | cv::WARP_INVERSE_MAP,
                       opencv_border(stage[border]));
        return true;
    }
};
PIXVET_FILTER(Rotate, "rotate", "Turns the picture about its centre, and keeps its size");

}  // namespace pixvet::filters
