#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct Pad : Filter {
    ReadOnlyImage src{this, "src"};
    LengthParam width{this, "width", 0, {1, longest_side}, "Of the result; 0 means the input's"};
    LengthParam height{this, "height", 0, {1, longest_side}, "Of the result; 0 means the input's"};
    WriteOnlyImage dst{this, "dst", sized(src, width, height)};
    LengthParam x{this, "x", -1, {0, longest_side}, "The picture's left edge in it; -1 centres it"};
    LengthParam y{this, "y", -1, {0, longest_side}, "Its top edge; -1 centres it"};
    Param<Colour> color{this, "color", {0, 0, 0, 1}, "Of a constant border"};
    BorderParam border{this, Border::constant};
    Kernel kernel{this, "geometry/shift.cl"};
    Definition definition{this,
                          "The format stays, so a gray picture gets the colour's luma, and one without alpha "
                          "an opaque border. A last channel of data gets 0."};
    Examples examples{this, {"70:40:3:2:#ff800080", "0:140"}};

    /// Above, below, to the left and to the right.
    std::array<int, 4> margins(const Stage& s) const {
        const Size inner = s.info(src).size, outer = s.info(dst).size;
        const int across = outer.width - inner.width, down = outer.height - inner.height;
        const int left = s[x] >= 0 ? s[x] : across / 2, top = s[y] >= 0 ? s[y] : down / 2;
        if (std::min({across, down, across - left, down - top}) < 0)
            throw InputError(
                concat("the ", inner, " picture at (", left, ", ", top, ") does not fit into ", outer));
        return {top, down - top, left, across - left};
    }

    Colour fill(const Stage& stage) const {
        const auto [red, green, blue, alpha] = stage[color];
        if (has_alpha(stage.info(src), Alpha::premultiplied))
            return {red * alpha, green * alpha, blue * alpha, alpha};
        return {red, green, blue, has_alpha(stage.info(src), Alpha::data) ? 0 : alpha};
    }

    void plan(Plan& plan) const override {
        plan.launch(kernel)
            .bind("offset", std::array{-margins(plan)[2], -margins(plan)[0]})
            .bind("fill", as_stored(fill(plan), plan.info(src).layout));
    }

    void extend(const Stage& stage, cv::InputArray input, cv::OutputArray output, double scale) const {
        const auto [top, bottom, left, right] = margins(stage);
        cv::copyMakeBorder(input, output, top, bottom, left, right, opencv_border(stage[border]),
                           scalar_of(fill(stage), stage.info(src).layout) * scale);
    }

    void reference(Reference& r) const override { extend(r, r[src], r[dst], 1); }

    // The colour becomes a float.
    Tolerance tolerance(const Stage& /*stage*/) const override { return roundings(1); }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        extend(stage, input, output, white(stage.info(src).depth));
        return true;
    }
};
PIXVET_FILTER(Pad, "pad", "Adds margins");

}  // namespace pixvet::filters
