#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

#include "warp.hpp"

namespace pixvet::filters {

struct Perspective : Filter {
    ReadOnlyImage src{this, "src"};
    Param<std::vector<double>> matrix{
        this,
        "matrix",
        {1, 0, 0, 0, 1, 0, 0, 0, 1},
        {-farthest, farthest},
        "3x3, row by row, from the input to the result; or x and y of the four places that become its top "
        "left, top right, bottom left and bottom right pixels"};
    Param<int> width{this, "width", 0, {1, longest_side}, "Of the result; 0 means the input's"};
    Param<int> height{this, "height", 0, {1, longest_side}, "Of the result; 0 means the input's"};
    WriteOnlyImage dst{this, "dst", sized(src, width, height)};
    BorderParam border{this, Border::constant};
    Kernel kernel{this, "geometry/perspective.cl"};
    Definition definition{this,
                          "As cv::warpPerspective: pixels' centres are at whole numbers, and sampling is "
                          "bilinear. Places are worked out in floats."};
    Examples examples{this,
                      {"1.2|0.1|-1|-0.05|0.9|0.5|0.002|0.001|1:23:9", "2|1|30|3|0|14|27|17:12:10",
                       "1|0.15|-8|0.02|1.2|-6|0.0001|0.0012|1"}};

    /// From the unit square to the corners, by Heckbert's formula.
    static cv::Matx33d from_square(const std::vector<double>& q) {
        const cv::Matx22d sides(q[2] - q[6], q[4] - q[6], q[3] - q[7], q[5] - q[7]);
        const cv::Vec2d g = sides.inv() * cv::Vec2d(q[0] - q[2] - q[4] + q[6], q[1] - q[3] - q[5] + q[7]);
        if (cv::determinant(sides) == 0) return {};
        return {q[2] - q[0] + g[0] * q[2],
                q[4] - q[0] + g[1] * q[4],
                q[0],
                q[3] - q[1] + g[0] * q[3],
                q[5] - q[1] + g[1] * q[5],
                q[1],
                g[0],
                g[1],
                1};
    }

    /// Scaled so that its largest entry is 1.
    cv::Matx33d to_source(const Stage& stage) const {
        const std::vector<double> values = list_of(stage, matrix, {8, 9});
        const Size size = stage.info(dst).size;
        const cv::Matx33d inverse =
            values.size() == 9
                ? cv::Matx33d(values.data()).inv()
                : from_square(values) * cv::Matx33d::diag({1.0 / std::max(size.width - 1, 1),
                                                           1.0 / std::max(size.height - 1, 1), 1});
        if (cv::determinant(inverse) == 0)
            throw InputError("the matrix flattens the picture to a line, and has no inverse");
        return inverse * (1 / cv::norm(inverse, cv::NORM_INF));
    }

    void plan(Plan& plan) const override {
        const cv::Matx33f m = to_source(plan);
        const auto column = [&](int i) { return std::array{m(0, i), m(1, i), m(2, i), 0.0f}; };
        bind_bilinear(plan.launch(kernel), plan.info(src))
            .bind("across", column(0))
            .bind("down", column(1))
            .bind("origin", column(2));
    }

    void reference(Reference& r) const override {
        const cv::Matx33d m = to_source(r), magnitudes = cv::Mat(cv::abs(cv::Mat(m)));
        warp(r, src, dst, r[border], [&](int x, int y) {
            const cv::Vec3d from = m * cv::Vec3d(x, y, 1);
            return cv::Vec2d(from[0], from[1]) / from[2];
        });
        // Each sum is off by 4 roundings of its terms, and the quotient by 6 more of itself.
        magnify_by_position(r, dst, [&](int x, int y) {
            const cv::Vec3d from = m * cv::Vec3d(x, y, 1), terms = magnitudes * cv::Vec3d(x, y, 1);
            const double w = std::abs(from[2]), reach = (std::abs(from[0]) + std::abs(from[1])) / w;
            return 4 * (terms[0] + terms[1] + reach * terms[2]) / w + 6 * reach;
        });
    }

    Tolerance tolerance(const Stage& stage) const override { return bilinear_tolerance(stage.info(src)); }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        const Size size = stage.info(dst).size;
        cv::warpPerspective(input, output, to_source(stage), {size.width, size.height},
                            cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, opencv_border(stage[border]));
        return true;
    }
};
PIXVET_FILTER(Perspective, "perspective", "Projects the picture by a matrix, or straightens a quadrilateral");

}  // namespace pixvet::filters
