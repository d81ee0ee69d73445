#include <algorithm>
#include <map>
#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

#include "resize_methods.hpp"

namespace pixvet::filters {

struct Resize : Filter {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", [this](const Stage& stage) { return result(stage); }};
    Param<int> width{
        this, "width", -1, {0, longest_side}, "Of the result; -1 keeps the aspect, and 0 means the input's"};
    Param<int> height{this, "height", -1, {0, longest_side}, "Likewise"};
    Param<ResizeMethod> method{this,
                               "method",
                               ResizeMethod::smooth,
                               {"auto", "nearest", "linear", "cubic", "area", "lanczos"},
                               "How to weigh the input's pixels"};
    Definition definition{
        this,
        "auto is Lanczos with three lobes, widened when shrinking so that nothing aliases. The others are "
        "those of cv::resize, with "
        "INTER_NEAREST_EXACT for nearest, and of them only area is fit for shrinking much."};
    Examples examples{this, {"13:7", "9:0:cubic", "0:20:area"}};

    ImageInfo result(const Stage& stage) const {
        ImageInfo info = stage.info(src);
        const Size from = info.size;
        const auto scaled = [](double side, double now, double before) {
            return static_cast<int>(std::clamp(std::round(side * now / before), 1.0, 1e9));
        };
        if (stage[width] > 0) info.size.width = stage[width];
        if (stage[height] > 0) info.size.height = stage[height];
        if (stage[width] < 0)
            info.size.width = scaled(from.width, info.size.height, from.height);
        else if (stage[height] < 0)
            info.size.height = scaled(from.height, info.size.width, from.width);
        return info;
    }

    Taps taps(const Stage& stage, int Size::*side) const {
        return resize_taps(stage[method], stage.info(src).size.*side, stage.info(dst).size.*side);
    }

    bool only_picks(const Stage& stage) const { return stage[method] == ResizeMethod::nearest; }

    void plan(Plan& plan) const override {
        plan.resample(taps(plan, &Size::width), taps(plan, &Size::height), !only_picks(plan));
    }

    void reference(Reference& r) const override {
        const Size to = r.info(dst).size;
        const auto across = [&](const cv::Mat& image) -> cv::Mat {
            return resized_rows(image.t(), r[method], to.width).t();
        };
        const auto down = [&](const cv::Mat& image) { return resized_rows(image, r[method], to.height); };
        const cv::Mat in = only_picks(r) ? r[src] : premultiplied(r, src);
        r[dst] = 1.0 * to.width * in.rows < 1.0 * in.cols * to.height ? down(across(in)) : across(down(in));
        if (!only_picks(r)) set_from_premultiplied(r, dst, cv::Mat(r[dst]), scale_of(alpha_of(r[src])));
    }

    Tolerance tolerance(const Stage& stage) const override {
        return only_picks(stage) ? exact
                                 : resampling_tolerance(stage.info(src), taps(stage, &Size::width),
                                                        taps(stage, &Size::height));
    }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        if (stage[method] == ResizeMethod::smooth) return false;
        using enum ResizeMethod;
        const std::map<ResizeMethod, int> flags{{nearest, cv::INTER_NEAREST},
                                                {linear, cv::INTER_LINEAR},
                                                {cubic, cv::INTER_CUBIC},
                                                {area, cv::INTER_AREA},
                                                {lanczos, cv::INTER_LANCZOS4}};
        cv::resize(input, output, {stage.info(dst).size.width, stage.info(dst).size.height}, 0, 0,
                   flags.at(stage[method]));
        return true;
    }
};
PIXVET_FILTER(Resize, "resize", "Changes the picture's size");

}  // namespace pixvet::filters
