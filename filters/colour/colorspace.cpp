#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

#include "spaces.hpp"

namespace pixvet::filters {

struct Colorspace : Filter, ChangesMeaning {
    const std::vector<std::string> names{"srgb", "linear", "hsv", "lab", "ycrcb"};

    ReadOnlyImage src{this, "src", ReadOnlyImage::colour};
    WriteOnlyImage dst{this, "dst", like(src)};
    Param<Space> to{this, "to", Space::srgb, names, "The space of the result"};
    Param<Space> from{this, "from", Space::srgb, names, "The space that the picture is in"};
    Kernel kernel{this, "colour/colorspace.cl"};
    Definition definition{this,
                          "Each channel runs from 0 to 1 at every depth: hue is a fraction of a turn, and "
                          "Lab is L/100, (a+128)/255 and (b+128)/255, "
                          "as OpenCV's 8 bits have it. YCrCb has the full range of Rec. 601. Linear light "
                          "needs 16 bits or floats."};
    Examples examples{this, {"srgb:lab", "linear", "lab", "ycrcb", "hsv"}};

    double neutral(const Stage& stage) const {
        const Depth depth = stage.info(src).depth;
        return depth == Depth::f32 ? 0.5 : (white(depth) + 1) / 2 / white(depth);
    }

    void change(const Stage& stage, Meaning& meaning) const override {
        meaning.require_white();
        meaning.reencode(choice_name(stage, from), choice_name(stage, to));
    }

    void plan(Plan& plan) const override {
        if (plan[to] == plan[from])
            plan.run("[src]null[dst]");
        else
            plan.launch(kernel).bind("neutral", static_cast<float>(neutral(plan)));
    }

    void reference(Reference& r) const override {
        if (r[to] == r[from]) return r[src].copyTo(r[dst]);
        map_pixels(r, src, dst, tolerance(r),
                   [to_space = r[to], from_space = r[from], gray = neutral(r)](const cv::Vec4d& v) {
                       const cv::Vec3d result =
                           from_srgb(to_srgb(cv::Vec3d(v.val), from_space, gray), to_space, gray);
                       return cv::Vec4d(result[0], result[1], result[2], v[3]);
                   });
    }

    // Ten for the sums and quotients of a conversion, and powr's 16 ulps where there is a curve.
    Tolerance tolerance(const Stage& stage) const override {
        const auto count = [](Space space) {
            return space == Space::srgb ? 0 : space == Space::linear || space == Space::lab ? 42 : 10;
        };
        return roundings(count(stage[to]) + count(stage[from]));
    }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        if (stage[from] != Space::srgb || stage[to] == Space::srgb || stage[to] == Space::linear)
            return false;
        cv::cvtColor(input, output,
                     stage[to] == Space::hsv   ? cv::COLOR_RGB2HSV_FULL
                     : stage[to] == Space::lab ? cv::COLOR_RGB2Lab
                                               : cv::COLOR_RGB2YCrCb);
        return true;
    }
};
PIXVET_FILTER(Colorspace, "colorspace", "Converts between sRGB, linear light, HSV, Lab and YCrCb");

}  // namespace pixvet::filters
