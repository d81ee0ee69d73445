#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct Crop : Filter, MovesPixels {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", [this](const Stage& stage) {
                           return ImageInfo{{part(stage).width, part(stage).height},
                                            stage.info(src).layout,
                                            stage.info(src).depth,
                                            stage.info(src).alpha};
                       }};
    LengthParam width{this, "width", 0, {1, farthest}, "Of the part; 0 means all that is left"};
    LengthParam height{this, "height", 0, {1, farthest}, "Of the part; 0 means all that is left"};
    LengthParam x{this, "x", -1, {0, farthest}, "Its left edge; -1 centres it"};
    LengthParam y{this, "y", -1, {0, farthest}, "Its top edge; -1 centres it"};
    Kernel kernel{this, "geometry/shift.cl"};
    Examples examples{this, {"1:1", "5:3:2:1"}};

    cv::Rect part(const Stage& s) const {
        const Size whole = s.info(src).size;
        const int w = s[width] != 0 ? s[width] : whole.width - std::max(s[x], 0);
        const int h = s[height] != 0 ? s[height] : whole.height - std::max(s[y], 0);
        const cv::Rect rect(s[x] >= 0 ? s[x] : (whole.width - w) / 2,
                            s[y] >= 0 ? s[y] : (whole.height - h) / 2, w, h);
        if (rect.empty() || (rect & cv::Rect(0, 0, whole.width, whole.height)) != rect)
            throw InputError(concat("a part of ", w, "x", h, " at (", rect.x, ", ", rect.y,
                                    ") is not inside the ", whole, " picture"));
        return rect;
    }

    void plan(Plan& plan) const override {
        plan.launch(kernel)
            .bind("offset", std::array{part(plan).x, part(plan).y})
            .bind("border", Border::replicate)
            .bind("fill", black(plan.info(src)));
    }

    void reference(Reference& r) const override { r[src](part(r)).copyTo(r[dst]); }

    Tolerance tolerance(const Stage& /*stage*/) const override { return exact; }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        if (input.isUMat())
            input.getUMat()(part(stage)).copyTo(output);
        else
            input.getMat()(part(stage)).copyTo(output);
        return true;
    }
};
PIXVET_FILTER(Crop, "crop", "Cuts out a rectangle");

}  // namespace pixvet::filters
