#include <pixvet/kit.hpp>

#include "source.hpp"

namespace pixvet::filters {

struct Color : Filter {
    Param<Colour> color{this, "color", {0, 0, 0, 1}, "Its alpha counts only in a format that has one"};
    Canvas canvas{this};
    WriteOnlyImage dst{this, "dst", canvas.rule()};
    Kernel kernel{this, "sources/color.cl"};
    Examples examples{this, {"orange@0.5:37:3:rgba16", "0.2|0.9|0.4:5:9:r32f", "#336699:8:8"}};

    void plan(Plan& plan) const override {
        plan.launch(kernel).bind("fill", as_stored(plan[color], plan.info(dst).layout));
    }

    void reference(Reference& r) const override {
        const Layout layout = r.info(dst).layout;
        r[dst] = cv::Mat(r[canvas.height], r[canvas.width], CV_64FC(channel_count(layout)),
                         scalar_of(r[color], layout));
    }

    // The colour becomes a float.
    Tolerance tolerance(const Stage& /*stage*/) const override { return roundings(1); }
};
PIXVET_FILTER(Color, "color", "Makes a picture of one colour");

}  // namespace pixvet::filters
