#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct Flatten : Filter {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", [this](const Stage& stage) { return result(stage); }};
    Param<Colour> color{this, "color", {1, 1, 1, 1}, "The background, which is opaque"};
    Kernel kernel{this, "colour/flatten.cl"};
    Definition definition{this,
                          "Gray with alpha becomes RGB if the background is not gray. A picture without "
                          "alpha, or with data in its place, stays as it is."};
    Examples examples{this, {"0.2|0.2|0.2", "#336699"}};

    ImageInfo result(const Stage& stage) const {
        const auto [red, green, blue, alpha] = stage[color];
        if (alpha != 1) throw InputError("the background must be opaque; for a translucent one, use overlay");
        ImageInfo info = stage.info(src);
        if (has_opacity(info))
            info.layout = layout_with(has_colour(info.layout) || red != green || red != blue, false);
        return info;
    }

    void plan(Plan& plan) const override {
        if (!has_opacity(plan.info(src))) {
            plan.run("[src]null[dst]");
            return;
        }
        plan.launch(kernel)
            .bind("background", as_stored(plan[color], plan.info(dst).layout))
            .bind("weighs", alpha_flag(plan.info(src)))
            .bind("spreads", has_colour(plan.info(dst).layout) && !has_colour(plan.info(src).layout) ? 1 : 0);
    }

    void reference(Reference& r) const override {
        if (!has_opacity(r.info(src))) return r[src].copyTo(r[dst]);
        const int channels = channel_count(r.info(dst).layout);
        const cv::Mat shown = colours_of(premultiplied(r, src)), alpha = alpha_of(r[src]);
        const cv::Mat ground(alpha.size(), CV_64FC(channels), scalar_of(r[color], r.info(dst).layout));
        r[dst] = repeated(shown, channels / shown.channels()) + ground.mul(repeated(1 - alpha, channels));
        magnify(r, dst, scale_of(alpha));
    }

    // A product; the background, the complement and their product, on up to twice white; and a sum of up to
    // three times white.
    Tolerance tolerance(const Stage& stage) const override {
        return has_opacity(stage.info(src)) ? roundings(10) : exact;
    }
};
PIXVET_FILTER(Flatten, "flatten", "Lays the picture on a background, and drops its alpha");

}  // namespace pixvet::filters
