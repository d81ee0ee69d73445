#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct Canny : Filter {
    ReadOnlyImage src{this, "src", ReadOnlyImage::gray};
    WriteOnlyImage dst{this, "dst", like(src)};
    Param<float> low{this, "low", 0.2f, {0, 8}, "The slope above which an edge goes on"};
    Param<float> high{this, "high", 0.6f, {0, 8}, "The slope above which one begins"};
    Kernel leveller{this, "edges/canny.cl", "canny_levels"};
    Kernel slopes{this, "edges/canny.cl", "canny_slopes"};
    Kernel ridges{this, "edges/canny.cl", "canny_ridges"};
    Kernel join{this, "edges/canny.cl", "canny_join"};
    Kernel settle{this, "edges/canny.cl", "canny_settle"};
    Kernel follow{this, "edges/canny_follow.cl"};
    Kernel kernel{this, "edges/canny.cl", "canny"};
    HiddenColourEraser eraser{this};
    Definition definition{
        this,
        "As cv::Canny, whose thresholds are 255 times these: the slope is |gx| + |gy| of Sobel, with no blur "
        "before it, and an edge is followed however far it goes. Deeper pictures are judged at 12 bits."};
    Examples examples{this, {"1.2:2.5", "0.15:0.5"}};

    int shift(const Stage& stage) const { return stage.info(src).depth == Depth::u8 ? 0 : 4; }
    int code(const Stage& stage, const Param<float>& level) const {
        return cvFloor(stage.value(level) * (top_level(stage.info(src).depth) >> shift(stage)) + 1e-9);
    }

    void join_edges(Plan& plan, Temporary marks) const {
        const auto [width, height] = plan.info(src).size;
        const Scratch links = plan.scratch<std::uint32_t>(static_cast<std::size_t>(width) * height + 1);
        for (const Kernel* step : {&join, &settle})
            plan.launch(*step).bind("marks", marks).bind("links", links).over({(width - 1) / 8 + 1, height});
    }

    /// Within bands, and then from their seams on.
    void follow_edges(Plan& plan, Temporary marks) const {
        const Size size = plan.info(src).size;
        const int band = std::max(size.height / (4 * plan.hardware().compute_units), 32);
        for (const auto& [rows, step] : {std::pair(band, 1), std::pair(size.height, band)})
            plan.launch(follow)
                .bind("marks", marks)
                .bind("band_rows", rows)
                .bind("step", step)
                .over({1, (size.height - 1) / rows + 1}, {1, 1});
    }

    void plan(Plan& plan) const override {
        if (eraser.add_to(plan)) return;
        const ImageInfo& info = plan.info(src);
        const Temporary level = plan.temporary({info.size, Layout::gray, Depth::f32});
        const Temporary slope = plan.temporary({info.size, Layout::gray, Depth::f32});
        const Temporary marks = plan.temporary({info.size, Layout::gray, Depth::u8});
        bind_scale(plan.launch(leveller), info.depth).bind("dst", level).bind("shift", shift(plan));
        plan.launch(slopes).bind("src", level).bind("dst", slope);
        const int one = code(plan, low), two = code(plan, high);
        plan.launch(ridges)
            .bind("src", slope)
            .bind("dst", marks)
            .bind("low", std::min(one, two))
            .bind("high", std::max(one, two));
        if (plan.target() == Target::cpu && plan.hardware().vector_bytes >= 16)
            follow_edges(plan, marks);
        else
            join_edges(plan, marks);
        plan.launch(kernel).bind("marks", marks);
    }

    void reference(Reference& r) const override {
        cv::Mat_<float> levels = luma_levels(without_hidden_colour(r, src), r.info(src).depth);
        levels.forEach([bits = shift(r)](float& level, const int*) {
            level = static_cast<float>(cvRound(level) >> bits);
        });
        cv::Mat gx, gy, edges;
        cv::Sobel(levels, gx, CV_32F, 1, 0, 3, 1, 0, cv::BORDER_REPLICATE);
        cv::Sobel(levels, gy, CV_32F, 0, 1, 3, 1, 0, cv::BORDER_REPLICATE);
        cv::Canny(cv::Mat_<short>(gx), cv::Mat_<short>(gy), edges, code(r, low), code(r, high));
        r[dst] = joined(cv::Mat_<double>(edges) / 255, alpha_of(r[src]), r.info(dst).layout);
    }

    Tolerance tolerance(const Stage& /*stage*/) const override { return exact; }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        if (input.type() != CV_8U) return false;
        cv::Canny(input, output, code(stage, low), code(stage, high));
        return true;
    }
};
PIXVET_FILTER(Canny, "canny", "Finds thin, connected edges");

}  // namespace pixvet::filters
