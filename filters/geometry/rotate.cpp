#include <numbers>
#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

#include "warp.hpp"

namespace pixvet::filters {

struct Rotate : Filter {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", [this](const Stage& stage) { return result(stage); }};
    Param<float> degrees{this, "degrees", 0, {-3600, 3600}, "Counter-clockwise"};
    BorderParam border{this, Border::constant};
    Param<int> expand{this, "expand", 0, {0, 1}, "With 1, the result is as large as the whole picture needs"};
    Kernel kernel{this, "geometry/affine.cl"};
    Definition definition{this,
                          "The centre is ((width - 1) / 2, (height - 1) / 2), and sampling is bilinear."};
    Examples examples{this, {"-133.7", "90:expand=1", "33:expand=1", "17"}};

    ImageInfo result(const Stage& stage) const {
        ImageInfo info = stage.info(src);
        const double angle = stage.value(degrees) * std::numbers::pi / 180;
        const auto side = [&](int along, int other) {
            return cvCeil(std::abs(std::cos(angle)) * along + std::abs(std::sin(angle)) * other - 1e-6);
        };
        if (stage[expand] != 0)
            info.size = {side(info.size.width, info.size.height), side(info.size.height, info.size.width)};
        return info;
    }

    void plan(Plan& plan) const override {
        const Size size = plan.info(src).size;
        const double angle = plan.value(degrees) * std::numbers::pi / 180;
        const double c = std::cos(angle), s = std::sin(angle), x = (size.width - 1) / 2.0,
                     y = (size.height - 1) / 2.0;
        const Size to = plan.info(dst).size;
        const double u = (to.width - 1) / 2.0, v = (to.height - 1) / 2.0;
        launch_affine(plan, kernel, plan.info(src), to, {c, -s, x - c * u + s * v, s, c, y - s * u - c * v});
    }

    cv::Matx23d to_source(const Stage& stage) const {
        const auto [width, height] = stage.info(src).size;
        const Size to = stage.info(dst).size;
        cv::Matx23d matrix =
            cv::getRotationMatrix2D_(cv::Point2f(to.width - 1, to.height - 1) / 2, -stage.value(degrees), 1);
        matrix(0, 2) += (width - to.width) / 2.0;
        matrix(1, 2) += (height - to.height) / 2.0;
        return matrix;
    }

    void reference(Reference& r) const override {
        warp(r, src, dst, r[border],
             [matrix = to_source(r)](int x, int y) { return matrix * cv::Vec3d(x, y, 1); });
    }

    Tolerance tolerance(const Stage& stage) const override { return bilinear_tolerance(stage.info(src)); }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        cv::warpAffine(input, output, to_source(stage),
                       {stage.info(dst).size.width, stage.info(dst).size.height},
                       cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, opencv_border(stage[border]));
        return true;
    }
};
PIXVET_FILTER(Rotate, "rotate", "Turns the picture about its centre");

}  // namespace pixvet::filters
