#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct ColorKey : Filter {
    ReadOnlyImage src{this, "src", ReadOnlyImage::colour};
    WriteOnlyImage dst{this, "dst", [this](const Stage& stage) { return with_opacity(stage.info(src)); }};
    Param<Colour> color{this, "color", {0, 0, 0, 1}, "The colour to remove"};
    Param<float> similarity{
        this, "similarity", 0.01f, {0, 1}, "The distance up to which a pixel is transparent"};
    Param<float> blend{this, "blend", 0, {0, 1}, "The further distance over which it becomes opaque"};
    Kernel kernel{this, "colour/colorkey.cl"};
    Definition definition{this,
                          "The distance is the root of the mean square of the three differences, as in "
                          "FFmpeg. The result multiplies any alpha that the picture has."};
    Examples examples{this, {"#40a0c0:0.3:0.2", "white:0.12:0.05"}};

    void plan(Plan& plan) const override {
        plan.launch(kernel)
            .bind("key", as_stored(plan[color], Layout::rgb))
            .bind("is_premultiplied", has_alpha(plan.info(src), Alpha::premultiplied) ? 1 : 0)
            .bind("slope", static_cast<float>(1 / std::max(plan.value(blend), 0x1p-60)));
    }

    void reference(Reference& r) const override {
        const cv::Vec3d key(r[color].data());
        const double near = r.value(similarity), soft = r.value(blend);
        const bool is_premultiplied = has_alpha(r.info(src), Alpha::premultiplied);
        map_pixels(r, src, dst, tolerance(r), [&](const cv::Vec4d& v) {
            const cv::Vec3d colour = cv::Vec3d(v.val) / (is_premultiplied && v[3] > 0x1p-24 ? v[3] : 1);
            const double beyond = cv::norm(colour - key) / std::sqrt(3.0) - near;
            const double kept = beyond <= 0 ? 0 : beyond >= soft ? 1 : beyond / soft;
            return is_premultiplied ? v * kept : cv::Vec4d(v[0], v[1], v[2], v[3] * kept);
        });
    }

    // The distance: 3 for reading, 2 for the difference, 3 for the mean square, and sqrt's 3 ulps.
    // Premultiplied colours add 3 for reading alpha, and a quotient of 2.5 ulps.
    Tolerance tolerance(const Stage& stage) const override {
        return roundings(has_alpha(stage.info(src), Alpha::premultiplied) ? 22 : 14);
    }
};
PIXVET_FILTER(ColorKey, "colorkey", "Makes one colour transparent");

}  // namespace pixvet::filters
