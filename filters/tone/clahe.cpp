#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

#include "histogram.hpp"

namespace pixvet::filters {

struct Clahe : Filter, NeedsWhite {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    Param<float> clip{this, "clip", 2, {0, 1000}, "The most that contrast may grow by; 0 means no limit"};
    Param<int> tiles{this, "tiles", 8, {1, 16}, "How many there are on each axis"};
    Histogram histogram{this};
    Kernel curves{this, "tone/clahe.cl", "clahe_curves"};
    Kernel corners{this, "tone/clahe.cl", "clahe_corners"};
    Kernel kernel{this, "tone/clahe.cl", "clahe"};
    HiddenColourEraser eraser{this};
    Definition definition{this,
                          "Gray is as cv::CLAHE gives it. In colour, luma is equalised, and R, G and B all "
                          "move by as much. Floats are counted in 65536 steps from black to white."};
    Examples examples{this, {"40:3", "3:8"}};

    void plan(Plan& plan) const override {
        if (eraser.add_to(plan)) return;
        const ImageInfo& info = plan.info(src);
        const int n = plan[tiles], top = top_level(info.depth);
        // Unless both sides divide evenly, OpenCV makes both longer.
        const int more = info.size.width % n == 0 && info.size.height % n == 0 ? 0 : 1;
        const Size tile{info.size.width / n + more, info.size.height / n + more};
        const int pixels = tile.width * tile.height;
        const double limit = std::clamp<double>(plan.value(clip) * pixels / (top + 1), 1, pixels);
        const Scratch counts = histogram.add_to(plan, info, n, tile);
        const Scratch table = plan.scratch<float>(static_cast<std::size_t>(n) * n * (top + 1));
        plan.launch(curves)
            .bind("counts", counts)
            .bind("curves", table)
            .bind("top", top)
            .bind("limit", plan[clip] > 0 ? static_cast<int>(limit) : pixels)
            .bind("gain", static_cast<float>(top) / static_cast<float>(pixels))
            .over({n * n, 1}, {1, 1});
        const bool has_corners = info.depth == Depth::u8;
        const Size words{top + 1, (n + 1) * (n + 1)};
        const Scratch joined = plan.scratch<std::uint32_t>(has_corners ? words.width * words.height : 1);
        if (has_corners)
            plan.launch(corners)
                .bind("curves", table)
                .bind("corners", joined)
                .bind("top", top)
                .over(words, {64, 1});
        bind_levels(plan.launch(kernel), info)
            .bind("corners", joined)
            .bind("has_corners", has_corners ? 1 : 0)
            .bind("curves", table)
            .bind("per_pixel",
                  std::array{1.0f / static_cast<float>(tile.width), 1.0f / static_cast<float>(tile.height)})
            .bind("colours", colour_mask(info.layout));
    }

    void reference(Reference& r) const override {
        const cv::Mat in = without_hidden_colour(r, src);
        const cv::Mat levels = luma_levels(in, r.info(src).depth);
        cv::Mat wanted;
        call_opencv(r, levels, wanted);
        r[dst] = with_luma(in, levels, wanted);
    }

    // OpenCV's result is rounded to a level. Both find the place among the tiles in floats, and then mix.
    Tolerance tolerance(const Stage& stage) const override {
        return {0.5 / top_level(stage.info(src).depth) + roundings(4 * stage[tiles] + 20).arithmetic};
    }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        if (input.type() != CV_8U && input.type() != CV_16U) return false;
        cv::createCLAHE(stage.value(clip), {stage[tiles], stage[tiles]})->apply(input, output);
        return true;
    }
};
PIXVET_FILTER(Clahe, "clahe", "Raises contrast tile by tile, within a limit");

}  // namespace pixvet::filters
