#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct Overlay : Filter, MixesPictures {
    ReadOnlyImage under{this, "under", ReadOnlyImage::same_colours};
    ReadOnlyImage over{this, "over", ReadOnlyImage::same_colours};
    WriteOnlyImage dst{this, "dst", like(under)};
    LengthParam x{this, "x", 0, {-farthest, farthest}, "The second picture's left edge"};
    LengthParam y{this, "y", 0, {-farthest, farthest}, "Its top edge"};
    Param<float> opacity{this, "opacity", 1, {0, 1}, "What its alpha is multiplied by"};
    Kernel kernel{this, "combine/overlay.cl"};
    Definition definition{this,
                          "This is Porter and Duff's over. The result has the first picture's size, depth "
                          "and kind of alpha, and the second may lie partly outside. A picture with data is "
                          "opaque, and its data replaces only data."};
    Examples examples{this, {"-3:1:0.7", "4:0"}};

    void plan(Plan& plan) const override {
        plan.launch(kernel)
            .bind("weighs", alpha_flag(plan.info(under)))
            .bind("under_kind", plan.info(under).alpha)
            .bind("over_kind", plan.info(over).alpha);
    }

    void reference(Reference& r) const override {
        const cv::Point corner(r[x], r[y]);
        const cv::Rect met = cv::Rect(corner, r[over].size()) & cv::Rect({}, r[under].size());
        if (met.empty()) return r[under].copyTo(r[dst]);
        cv::Mat top = cv::Mat::zeros(r[under].size(), r[over].type());
        r[over](met - corner).copyTo(top(met));
        cv::Mat part = cv::Mat::zeros(top.size(), CV_64F);
        part(met) = r.value(opacity);
        const Alpha kind = r.info(over).alpha;
        const cv::Mat cover = kind == Alpha::data ? part : alpha_of(top).mul(part);
        const cv::Mat share = kind == Alpha::premultiplied ? part : cover;
        const cv::Mat last = r.info(under).alpha == Alpha::data
                                 ? alpha_of(kind == Alpha::data ? top : r[under]).mul(cover)
                                 : cover;
        const cv::Mat colours = colours_of(top);
        const cv::Mat added =
            joined(colours.mul(repeated(share, colours.channels())), last, r.info(dst).layout);
        const double alphas = std::max(scale_of(alpha_of(r[under])), scale_of(cover));
        set_from_premultiplied(
            r, dst, added + repeated(1 - cover, added.channels()).mul(premultiplied(r, under)), alphas);
        r[under].copyTo(r[dst], share == 0);
        magnify(r, dst, alphas);
    }

    // Two for the cover, which counts twice; then its complement, two products and a sum, on up to three
    // times white. Alpha adds a product, a reciprocal of 2.5 ulps, and another product.
    Tolerance tolerance(const Stage& stage) const override {
        return roundings(12 + 7 * alpha_flag(stage.info(dst)));
    }
};
PIXVET_FILTER(Overlay, "overlay", "Lays the second picture over the first");

}  // namespace pixvet::filters
