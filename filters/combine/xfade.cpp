#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct XFade : Filter, MixesPictures {
    enum class Transition {
        fade = 0,
        wipeleft = 1,
        wiperight = 2,
        wipeup = 3,
        wipedown = 4,
        slideleft = 5,
        slideright = 6,
        slideup = 7,
        slidedown = 8
    };

    ReadOnlyImage first{this, "first", ReadOnlyImage::same_format};
    ReadOnlyImage second{this, "second", ReadOnlyImage::same_format};
    WriteOnlyImage dst{this, "dst", like_both(first, second)};
    Param<Transition> transition{this,
                                 "transition",
                                 Transition::fade,
                                 {"fade", "wipeleft", "wiperight", "wipeup", "wipedown", "slideleft",
                                  "slideright", "slideup", "slidedown"},
                                 "As FFmpeg names it"};
    Param<float> progress{this, "progress", 0.5f, {0, 1}, "0 shows the first picture, and 1 the second"};
    Kernel kernel{this, "combine/wipe.cl"};
    Examples examples{this, {"slideleft:0.3", "wiperight:0.4"}};

    struct Motion {
        int axis;
        bool is_forward;  ///< to the right, or down
        bool slides;
        int side;
        int shown;  ///< the second picture's columns or rows
    };

    Motion motion(const Stage& stage) const {
        const std::string& name = choice_name(stage, transition);
        const int axis = name.ends_with("up") || name.ends_with("down") ? 1 : 0;
        const int side = axis == 0 ? stage.info(dst).size.width : stage.info(dst).size.height;
        return {axis, name.ends_with("right") || name.ends_with("down"), name.starts_with("slide"), side,
                static_cast<int>(std::lround(stage.value(progress) * side))};
    }

    void plan(Plan& plan) const override {
        if (plan[transition] == Transition::fade) {
            plan.run(concat("[first][second]blend=", plan.value(progress), "[dst]"));
            return;
        }
        const auto [axis, is_forward, slides, side, shown] = motion(plan);
        std::array<int, 2> begin{}, end{plan.info(dst).size.width, plan.info(dst).size.height}, one{}, two{};
        (is_forward ? end : begin)[axis] = is_forward ? shown : side - shown;
        if (slides) one[axis] = is_forward ? -shown : shown;
        if (slides) two[axis] = is_forward ? side - shown : shown - side;
        plan.launch(kernel)
            .bind("begin", begin)
            .bind("end", end)
            .bind("first_offset", one)
            .bind("second_offset", two);
    }

    void reference(Reference& r) const override {
        if (r[transition] == Transition::fade) {
            const cv::Mat mean = (1 - r.value(progress)) * premultiplied(r, first) +
                                 r.value(progress) * premultiplied(r, second);
            return set_from_premultiplied(r, dst, mean, std::max(scale_of(r[first]), scale_of(r[second])));
        }
        const Motion m = motion(r);
        const auto in_rows = [&](const cv::Mat& image) { return m.axis == 0 ? cv::Mat(image.t()) : image; };
        const cv::Mat upper = in_rows(r[m.is_forward ? second : first]),
                      lower = in_rows(r[m.is_forward ? first : second]);
        const int cut = m.is_forward ? m.shown : m.side - m.shown, rest = m.side - cut;
        cv::Mat both;
        both.push_back(m.slides ? upper.rowRange(rest, m.side) : upper.rowRange(0, cut));
        both.push_back(m.slides ? lower.rowRange(0, rest) : lower.rowRange(cut, m.side));
        r[dst] = in_rows(both);
    }

    // As for blend.
    Tolerance tolerance(const Stage& stage) const override {
        return stage[transition] == Transition::fade ? roundings(3 + 7 * alpha_flag(stage.info(dst))) : exact;
    }
};
PIXVET_FILTER(XFade, "xfade", "Shows one moment of a transition between two pictures");

}  // namespace pixvet::filters
