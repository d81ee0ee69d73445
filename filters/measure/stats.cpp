#include "samples.hpp"

namespace pixvet::filters {

struct Stats : Filter {
    static constexpr int run = 256;  ///< of pixels, whose code values a float adds exactly
    static constexpr int fan = 16;

    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    OutputRule per_channel = [this](const Stage& stage) {
        return array_of<float>(channel_count(stage.info(src).layout));
    };
    WriteOnlyArray least{this, "min", per_channel};
    WriteOnlyArray most{this, "max", per_channel};
    WriteOnlyArray mean{this, "mean", per_channel};
    WriteOnlyArray deviation{this, "deviation", per_channel};
    Kernel of_runs{this, "measure/stats.cl", "stats_of_runs"};
    Kernel join{this, "measure/stats.cl", "join_stats"};
    Kernel finish{this, "measure/stats.cl", "finish_stats"};
    Definition definition{
        this,
        "Each value has a number for each channel, in code values, and the deviation is that of the whole "
        "population. Every pixel counts alike, and the picture passes unchanged."};

    void plan(Plan& plan) const override {
        const ImageInfo& info = plan.info(src);
        const int runs = (info.size.width - 1) / run + 1;
        const auto room = [&](int count) {
            return plan.scratch<std::array<float, 4>>(std::size_t{6} * count);
        };
        int count = runs * info.size.height;
        Scratch parts = room(count);
        with_samples(plan.launch(of_runs), info)
            .define("RUN", run)
            .define("FAN", fan)
            .bind("to", parts)
            .bind("runs", runs)
            .over({runs, info.size.height});
        const auto launch = [&](const Kernel& kernel) -> Pass& {
            return with_samples(plan.launch(kernel), {})
                .define("RUN", run)
                .define("FAN", fan)
                .bind("from", parts);
        };
        while (count > 1) {
            const int fewer = (count - 1) / fan + 1;
            const Scratch joint = room(fewer);
            launch(join).bind("count", count).bind("to", joint).over({fewer, 1});
            parts = joint;
            count = fewer;
        }
        launch(finish)
            .bind("lanes", lanes_of(info.layout))
            .bind("least", least)
            .bind("most", most)
            .over({channel_count(info.layout), 1}, {1, 1});
        plan.run("[src]null[dst]");
    }

    void reference(Reference& r) const override {
        r[src].copyTo(r[dst]);
        magnify(r, dst, 0);
        const double scale = white(r.info(src).depth);
        std::vector<cv::Mat> planes;
        cv::split(r[src], planes);
        cv::Mat_<double> numbers(4, r[src].channels());
        for (int c = 0; c < numbers.cols; ++c) {
            cv::minMaxLoc(planes[c], &numbers(0, c), &numbers(1, c));
            numbers(2, c) = cv::mean(planes[c])[0];
            numbers(3, c) = cv::norm(cv::Mat(planes[c] - numbers(2, c))) / std::sqrt(planes[c].total());
        }
        int row = 0;
        for (const WriteOnlyArray* value : {&least, &most, &mean, &deviation}) {
            r[*value] = numbers.row(row) * scale;
            // Of the largest code value, and not of the number itself, as for other arrays.
            magnify(r, *value,
                    row++ < 2 ? cv::Mat(r[*value] * 0) : cv::Mat(scale / cv::max(cv::abs(r[*value]), 1)));
        }
    }

    // A sum for each pixel of a run, and for each part on up to six levels above.
    Tolerance tolerance(const Stage& /*stage*/) const override { return roundings(run + 6 * fan); }
};
PIXVET_FILTER(Stats, "stats", "Measures each channel's least, greatest and mean value, and its deviation");

}  // namespace pixvet::filters
