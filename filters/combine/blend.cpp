#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct Blend : Filter, MixesPictures {
    enum class Mode { normal = 0, multiply = 1, screen = 2, overlay = 3, darken = 4, lighten = 5 };

    ReadOnlyImage first{this, "first", ReadOnlyImage::same_format};
    ReadOnlyImage second{this, "second", ReadOnlyImage::same_format};
    WriteOnlyImage dst{this, "dst", like_both(first, second)};
    Param<float> opacity{this, "opacity", 0.5f, {0, 1}, "The share of the second picture"};
    Param<Mode> mode{this,
                     "mode",
                     Mode::normal,
                     {"normal", "multiply", "screen", "overlay", "darken", "lighten"},
                     "How the second's colours first meet the first's"};
    Kernel kernel{this, "combine/blend.cl"};
    Definition definition{this,
                          "The result is a weighted mean, in which colours also count by their alpha. A mode "
                          "applies as far as the first picture is opaque. To lay "
                          "one picture over another, use overlay."};
    Examples examples{this, {"0.3"}};

    void plan(Plan& plan) const override {
        plan.launch(kernel)
            .bind("rest", static_cast<float>(1 - plan.value(opacity)))
            .bind("weighs", alpha_flag(plan.info(dst)))
            .bind("is_premultiplied", has_alpha(plan.info(dst), Alpha::premultiplied) ? 1 : 0);
    }

    static cv::Mat layer_of(const cv::Mat& a, const cv::Mat& b, Mode how) {
        if (how == Mode::normal) return b;
        if (how == Mode::multiply) return a.mul(b);
        if (how == Mode::darken) return cv::min(a, b);
        if (how == Mode::lighten) return cv::max(a, b);
        if (how == Mode::screen) return 1 - (1 - a).mul(1 - b);
        cv::Mat result = layer_of(2 * a - 1, b, Mode::screen);
        layer_of(2 * a, b, Mode::multiply).copyTo(result, a < 0.5);
        return result;
    }

    bool has_product(const Stage& stage) const {
        return stage[mode] == Mode::multiply || stage[mode] == Mode::screen || stage[mode] == Mode::overlay;
    }

    void reference(Reference& r) const override {
        const ImageInfo& info = r.info(dst);
        const int channels = r[first].channels();
        const bool is_premultiplied = has_alpha(info, Alpha::premultiplied);
        const auto opacity_of = [&](const cv::Mat& image) -> cv::Mat {
            cv::Mat alpha = has_opacity(info) ? alpha_of(image) : cv::Mat::ones(image.size(), CV_64F);
            // A colour under no alpha is the limit of those under a little.
            return repeated(alpha.setTo(1e-30, alpha == 0), channels).reshape(1);
        };
        const cv::Mat a = r[first].reshape(1), b = r[second].reshape(1), of_a = opacity_of(r[first]),
                      of_b = opacity_of(r[second]);
        const cv::Mat met = is_premultiplied ? cv::Mat(layer_of(a / of_a, b / of_b, r[mode]).mul(of_b))
                                             : layer_of(a, b, r[mode]);
        cv::Mat layer = cv::Mat(of_a.mul(met) + (1 - of_a).mul(b)).reshape(channels);
        keep_alpha(r[second], layer);
        const cv::Mat mean = (1 - r.value(opacity)) * premultiplied(r, first) +
                             r.value(opacity) * (is_straight(info) ? premultiplied(layer) : layer);
        const double largest = std::max(scale_of(r[first]), scale_of(r[second]));
        set_from_premultiplied(r, dst, mean, largest);
        if (has_product(r)) magnify(r, dst, largest);
        if (r[mode] != Mode::normal && has_opacity(info))
            magnify(r, dst, std::max(scale_of(of_a), scale_of(of_b)));
    }

    // The weights, their products and a sum. A mode has up to four operations on up to three times white, and
    // alpha adds a product, a reciprocal of 2.5 ulps, and another product. Where a mode meets opacity, there
    // are two more products and a sum, on as much.
    Tolerance tolerance(const Stage& stage) const override {
        const bool fades = stage[mode] != Mode::normal && has_opacity(stage.info(dst));
        return roundings(3 + (has_product(stage) ? 12 : 0) + (fades ? 9 : 0) +
                         7 * alpha_flag(stage.info(dst)));
    }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        if (stage[mode] != Mode::normal) return false;
        cv::addWeighted(input, 1 - stage.value(opacity), input, stage.value(opacity), 0, output);
        return true;
    }
};
PIXVET_FILTER(Blend, "blend", "Mixes two pictures");

}  // namespace pixvet::filters
