#include <algorithm>
#include <map>
#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

#include "resizing.hpp"

namespace pixvet::filters {

struct Resize : Resizing {
    Resize()
        : Resizing(
              {-1, -64, "Of the result; -1 keeps the aspect, -2 also makes it even, and 0 means the input's"},
              {-1, -64, "Likewise"}) {}

    Param<std::vector<double>> part{
        this,
        "window",
        {},
        {0, farthest},
        "The left, top, width and height of the part to take, in pixels that need not be whole"};
    Definition definition{
        this,
        "auto is Lanczos with three lobes, widened when shrinking so that nothing aliases. The others are "
        "those of cv::resize, with "
        "INTER_NEAREST_EXACT for nearest, and of them only area is fit for shrinking much."};
    Examples examples{this, {"13:7", "iw/2+1:-2:cubic:window=0.25|0|0.5|1", "0:20:area"}};

    std::array<Span, 2> window(const Stage& stage) const override {
        if (stage[part].empty()) return Resizing::window(stage);
        const std::vector<double> box = list_of(stage, part, {4});
        const Size whole = stage.info(src).size;
        if (box[2] <= 0 || box[3] <= 0 || box[0] + box[2] > whole.width + 1e-6 ||
            box[1] + box[3] > whole.height + 1e-6)
            throw InputError(concat("the window is not inside the ", whole, " picture"));
        return {{{box[0], box[2]}, {box[1], box[3]}}};
    }

    Size size(const Stage& stage) const override {
        const auto [across, down] = window(stage);
        Size to{stage[width] > 0 ? stage[width] : scaled(across.length, 1, 1),
                stage[height] > 0 ? stage[height] : scaled(down.length, 1, 1)};
        const Size given = to;
        if (stage[width] < 0) to.width = scaled(across.length, given.height, down.length, -stage[width]);
        if (stage[height] < 0) to.height = scaled(down.length, given.width, across.length, -stage[height]);
        return to;
    }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        if (stage[method] == ResizeMethod::smooth || is_linear(stage) || !stage[part].empty()) return false;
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
