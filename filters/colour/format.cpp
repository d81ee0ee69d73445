#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct Format : Filter, ChangesMeaning {
    enum class Kind { same = 0, straight = 1, premultiplied = 2, data = 3 };

    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", [this](const Stage& stage) {
                           ImageInfo info = stage.info(src);
                           if (stage[alpha] == Kind::same || stage.is_given(pixel))
                               info = parse_format_change(stage[pixel]).applied_to(info);
                           info.alpha = kind(stage);
                           return info;
                       }};
    Param<std::string> pixel{this, "pixel", "rgba",
                             "A layout (gray, ra, rgb or rgba), a depth (8, 16 or 32f), or both. With only "
                             "alpha given, both stay"};
    Param<Kind> alpha{this,
                      "alpha",
                      Kind::same,
                      {"same", "straight", "premultiplied", "data"},
                      "What the last channel is taken for from here on, which changes no value"};
    ColourMatrix mixer{this};
    Definition definition{this,
                          "Colour becomes gray by the weights of Rec. 601. Alpha is added as opaque. Losing "
                          "it blends the picture onto white, as flatten does, and data is just dropped."};
    Examples examples{this, {"rgb16", "32f", "ra8", "rgb:data", "gray"}};

    Alpha kind(const Stage& stage) const {
        return std::array{stage.info(src).alpha, Alpha::straight, Alpha::premultiplied, Alpha::data}.at(
            static_cast<int>(stage[alpha]));
    }

    bool blends(const Stage& stage) const {
        return has_alpha(stage.info(src).layout) && !has_alpha(stage.info(dst).layout) &&
               kind(stage) != Alpha::data;
    }

    bool drops_colour(const Stage& stage) const {
        return has_colour(stage.info(src).layout) && !has_colour(stage.info(dst).layout);
    }

    void change(const Stage& stage, Meaning& meaning) const override {
        if (stage.info(dst).depth != Depth::f32) meaning.require_white();
        if (parse_format_change(stage[pixel]).depth) meaning.forget_type();
    }

    void plan(Plan& plan) const override {
        ColourMatrix::Rows rows = ColourMatrix::identity;
        if (drops_colour(plan)) rows[0] = ColourMatrix::luma;
        mixer.add_to(plan, src, dst, rows, blends(plan) ? kind(plan) : Alpha::data);
    }

    void reference(Reference& r) const override {
        cv::Mat colours = colours_of(r[src]);
        if (blends(r)) {
            const cv::Mat cover = repeated(alpha_of(r[src]), colours.channels());
            colours = (kind(r) == Alpha::straight ? colours.mul(cover) : colours) +
                      cv::Mat(cv::Scalar::all(1) - cover);
        }
        if (drops_colour(r)) cv::transform(cv::Mat(colours), colours, cv::Matx13d(0.299, 0.587, 0.114));
        if (colours.channels() == 1 && has_colour(r.info(dst).layout)) colours = repeated(colours, 3);
        r[dst] = joined(colours, alpha_of(r[src]), r.info(dst).layout);
        if (blends(r)) magnify(r, dst, scale_of(alpha_of(r[src])));
    }

    // Reading an integer as a float may be off by 1.5 ulps. Luma has weights, products and two additions.
    // Blending reads alpha too, and has a product, a complement and a sum, on up to three times white.
    Tolerance tolerance(const Stage& stage) const override {
        return roundings((stage.info(src).depth == stage.info(dst).depth ? 0 : 3) +
                         (drops_colour(stage) ? 4 : 0) + (blends(stage) ? 9 : 0));
    }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        const bool is_to_gray = drops_colour(stage) && stage.info(dst).layout == Layout::gray;
        if (!is_to_gray || blends(stage) || stage.info(src).depth != stage.info(dst).depth) return false;
        cv::cvtColor(input, output, input.channels() == 3 ? cv::COLOR_RGB2GRAY : cv::COLOR_RGBA2GRAY);
        return true;
    }
};
PIXVET_FILTER(Format, "format", "Converts to another layout or depth");

}  // namespace pixvet::filters
