#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

namespace pixvet::filters {

template <int Side, int Middle>
struct Slope : Filter {
    enum class Axis { x = 0, y = 1, magnitude = 2 };

    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", [this](const Stage& stage) {
                           ImageInfo info = stage.info(src);
                           if (stage[is_signed] != 0) info.depth = Depth::f32;
                           return info;
                       }};
    Param<Axis> axis{this, "axis", Axis::magnitude, {"x", "y", "magnitude"}, "The slope to show"};
    BorderParam border{this};
    Param<int> is_signed{
        this, "signed", 0, {0, 1}, "With 1, the result has floats, and a slope along an axis keeps its sign"};
    Kernel kernel{this, "edges/signed_slope.cl"};
    HiddenColourEraser eraser{this};
    Definition definition{this, concat("Each colour's differences along an axis are weighed by ", Side, ", ",
                                       Middle, " and ", Side,
                                       " across it, and are not scaled. The result is the absolute value, or "
                                       "the hypotenuse of both. Alpha is left alone.")};
    Examples examples{this, {"magnitude", "y:signed=1", "x"}};

    void plan(Plan& plan) const override {
        if (eraser.add_to(plan)) return;
        if (plan[is_signed] != 0) {
            plan.launch(kernel)
                .bind("weights", std::array<float, 2>{Side, Middle})
                .bind("black", black(plan.info(src)));
            return;
        }
        const auto result = plan[axis] == Axis::magnitude ? WindowSum::magnitude : WindowSum::absolute;
        WindowSum slope{
            .across = {-1, 0, 1}, .down = {Side, Middle, Side}, .result = result, .keeps_alpha = true};
        if (plan[axis] == Axis::y) std::swap(slope.across, slope.down);
        plan.reduce(slope, plan[border]);
    }

    static void differentiate(cv::InputArray input, cv::OutputArray output, int along_x, int border_type) {
        if (Middle == 2) return cv::Sobel(input, output, -1, along_x, 1 - along_x, 3, 1, 0, border_type);
        if (Middle == 10) return cv::Scharr(input, output, -1, along_x, 1 - along_x, 1, 0, border_type);
        const cv::Matx13d step(-1, 0, 1), flat(1, 1, 1);
        cv::sepFilter2D(input, output, -1, along_x != 0 ? step : flat, along_x != 0 ? flat : step, {-1, -1},
                        0, border_type);
    }

    void reference(Reference& r) const override {
        r[dst] = in_strips(
            without_hidden_colour(r, src), 1, r[border], [&](const cv::Mat& strip, cv::Mat& result) {
                cv::Mat gx, gy;
                differentiate(strip, gx, 1, cv::BORDER_DEFAULT);
                differentiate(strip, gy, 0, cv::BORDER_DEFAULT);
                cv::magnitude(gx * (r[axis] == Axis::y ? 0 : 1), gy * (r[axis] == Axis::x ? 0 : 1), result);
                if (r[is_signed] != 0 && r[axis] != Axis::magnitude)
                    (r[axis] == Axis::x ? gx : gy).copyTo(result);
                keep_alpha(strip, result);
            });
    }

    // For Sobel's weights, which add up to 4: a slope has differences of up to 2, 2 and 4, and sums of up to
    // 4 and 8. The magnitude has sqrt(2) times that error, and hypot's 4 ulps, or 8 roundings, on a value of
    // up to hypot(8, 4). Scharr's weights also round their products. Integers that become floats show the 1.5
    // ulps of their reads.
    Tolerance tolerance(const Stage& stage) const override {
        return roundings(((stage[axis] == Axis::magnitude ? 25 : 5) + (Middle == 10 ? 2 : 0) +
                          (stage.info(src).depth != stage.info(dst).depth ? 9 : 0)) *
                         (2 * Side + Middle));
    }

    // For one axis, OpenCV's fastest call, although it drops negative slopes.
    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        if (stage[axis] == Axis::magnitude || stage[is_signed] != 0 || stage[border] == Border::wrap)
            return false;
        differentiate(input, output, stage[axis] == Axis::x ? 1 : 0, opencv_border(stage[border]));
        return true;
    }
};

using Sobel = Slope<1, 2>;
using Scharr = Slope<3, 10>;
using Prewitt = Slope<1, 1>;
PIXVET_FILTER(Sobel, "sobel", "Shows edges as the 3x3 Sobel slope");
PIXVET_FILTER(Scharr, "scharr",
              "Shows edges as the 3x3 Scharr slope, which depends least on their direction");
PIXVET_FILTER(Prewitt, "prewitt", "Shows edges as the 3x3 Prewitt slope");

}  // namespace pixvet::filters
