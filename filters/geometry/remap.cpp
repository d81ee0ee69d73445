#include <pixvet/kit.hpp>

#include "warp.hpp"

namespace pixvet::filters {

struct Remap : Filter {
    enum class Unit { pixels = 0, sides = 1 };

    ReadOnlyImage src{this, "src"};
    ReadOnlyImage xmap{this, "xmap", ReadOnlyImage::gray};
    ReadOnlyImage ymap{this, "ymap", ReadOnlyImage::gray};
    WriteOnlyImage dst{this, "dst", [this](const Stage& stage) {
                           return ImageInfo{like_both(xmap, ymap)(stage).size, stage.info(src).layout,
                                            stage.info(src).depth, stage.info(src).alpha};
                       }};
    Param<Unit> unit{this,
                     "unit",
                     Unit::pixels,
                     {"pixels", "sides"},
                     "Whether a map's code values count pixels, or run from the first pixel at black to the "
                     "last at white"};
    BorderParam border{this, Border::constant};
    Kernel kernel{this, "geometry/remap.cl"};
    Definition definition{this,
                          "The result has the maps' size, and sampling is bilinear. With floats in pixels "
                          "this is cv::remap, and with 16 bits FFmpeg's remap."};
    Examples examples{this, {"sides"}};

    /// The places that white stands for.
    cv::Vec2d scale(const Stage& s) const {
        if (s[unit] == Unit::pixels) return {white(s.info(xmap).depth), white(s.info(ymap).depth)};
        return {s.info(src).size.width - 1.0, s.info(src).size.height - 1.0};
    }

    void plan(Plan& plan) const override {
        const auto whole = [&](const Port& map) {
            return plan[unit] == Unit::pixels && plan.info(map).depth != Depth::f32 ? 1 : 0;
        };
        const cv::Vec2f factors = scale(plan);
        bind_bilinear(plan.launch(kernel), plan.info(src))
            .bind("scale", std::array{factors[0], factors[1]})
            .bind("whole", std::array{whole(xmap), whole(ymap)});
    }

    void reference(Reference& r) const override {
        const cv::Mat_<double> xs = colours_of(r[xmap]) * scale(r)[0], ys = colours_of(r[ymap]) * scale(r)[1];
        warp(r, src, dst, r[border], [&](int x, int y) { return cv::Vec2d(xs(y, x), ys(y, x)); });
        // Reading a map may be off by 3 roundings, and scaling it by one more.
        if (r[unit] == Unit::sides)
            magnify_by_position(r, dst,
                                [&](int x, int y) { return 4 * (std::abs(xs(y, x)) + std::abs(ys(y, x))); });
    }

    Tolerance tolerance(const Stage& stage) const override { return bilinear_tolerance(stage.info(src)); }
};
PIXVET_FILTER(Remap, "remap", "Takes each pixel from the place that two maps give");

}  // namespace pixvet::filters
