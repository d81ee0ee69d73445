#include "samples.hpp"

namespace pixvet::filters {

struct CountLevels : Filter, NeedsWhite {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    WriteOnlyArray counts{this, "counts", [this](const Stage& stage) {
                              const int channels = channel_count(stage.info(src).layout);
                              return channels == 1 ? array_of<std::uint32_t>(stage[bins])
                                                   : array_of<std::uint32_t>(channels, stage[bins]);
                          }};
    Param<int> bins{this, "bins", 256, {1, 65536}, "Of equal width, from black to white"};
    Kernel count{this, "measure/histogram.cl", "count_levels"};
    Kernel add{this, "measure/histogram.cl", "add_counts"};
    Definition definition{
        this,
        "There is a row of counts for each channel, or one list for gray. Floats are counted in 65536 "
        "steps from black to white. Every pixel counts alike, and the picture passes unchanged."};
    Examples examples{this, {"7", "256"}};

    void plan(Plan& plan) const override {
        const ImageInfo& info = plan.info(src);
        const bool is_cpu = plan.target() == Target::cpu;
        const int bands = std::clamp(std::min(info.size.height / 16, (1 << 16) / plan[bins]), 1,
                                     is_cpu ? 4 * plan.hardware().compute_units : 256);
        const int columns = is_cpu ? 1 : std::min(info.size.width, 256);
        const Scratch own = plan.scratch<std::uint32_t>(std::size_t{4} * bands * plan[bins]);
        const auto launch = [&](const Kernel& kernel) -> Pass& {
            return with_samples(plan.launch(kernel), info)
                .define("IS_ALONE", is_cpu ? 1 : 0)
                .bind("own", own)
                .bind("bands", bands);
        };
        bind_scale(launch(count), info.depth).bind("columns", columns).over({columns, bands}, {columns, 1});
        launch(add).bind("lanes", lanes_of(info.layout)).over({plan[bins], channel_count(info.layout)});
        plan.run("[src]null[dst]");
    }

    void reference(Reference& r) const override {
        r[src].copyTo(r[dst]);
        const Depth depth = r.info(src).depth;
        std::vector<cv::Mat> planes;
        cv::split(r[src], planes);
        cv::Mat_<double> result = cv::Mat::zeros(r[src].channels(), r[bins], CV_64F);
        for (int c = 0; c < result.rows; ++c)
            for (const int level : cv::Mat_<ushort>(luma_levels(planes[c], depth)))
                ++result(c, cvFloor(1.0 * level * result.cols / (top_level(depth) + 1)));
        r[counts] = result;
    }

    Tolerance tolerance(const Stage& /*stage*/) const override { return exact; }
};
PIXVET_FILTER(CountLevels, "histogram", "Counts the pixels at each level of each channel");

}  // namespace pixvet::filters
