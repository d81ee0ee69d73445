#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

#include "histogram.hpp"

namespace pixvet::filters {

struct Otsu : Filter, NeedsWhite {
    ReadOnlyImage src{this, "src", ReadOnlyImage::gray};
    WriteOnlyImage dst{this, "dst", like(src)};
    WriteOnlyArray found{this, "level", [](const Stage&) { return array_of<int>(); }, {.is_printed = false}};
    Histogram histogram{this};
    Kernel search{this, "tone/otsu.cl", "otsu_level"};
    Kernel kernel{this, "tone/otsu.cl", "otsu"};
    Definition definition{this,
                          "The level is the one with the greatest variance between the two sides, and pixels "
                          "above it become white. Floats are "
                          "counted in 65536 steps from black to white."};

    void plan(Plan& plan) const override {
        const ImageInfo& info = plan.info(src);
        histogram.survey(plan, info, search).bind("cut", found).over({1, 1}, {1, 1});
        bind_levels(plan.launch(kernel), info).bind("cut", found);
    }

    /// The levels whose variance floats cannot tell from that of `chosen`, which is among them.
    static cv::Range rivals(const cv::Mat& levels, int chosen) {
        const std::vector<double> counts = count_levels(levels);
        const auto pixels = static_cast<double>(levels.total());
        const double total = cv::sum(levels)[0];
        std::vector<cv::Vec2d> bounds;
        double dark = 0, sum = 0;
        for (const double count : counts) {
            dark += count;
            sum += count * static_cast<double>(bounds.size());
            const double low = sum / std::max(dark, 1.0), high = (total - sum) / std::max(pixels - dark, 1.0);
            const double error = roundings(10).arithmetic * (low + high);  // of both means, and the products
            bounds.push_back(dark * (pixels - dark) *
                             cv::Vec2d(std::pow(high - low - error, 2), std::pow(high - low + error, 2)));
        }
        cv::Range range(chosen, chosen);
        for (int level = 0; level < std::ssize(bounds); ++level)
            if (bounds[level][1] > bounds[chosen][0])
                range = {std::min(range.start, level), std::max(range.end, level)};
        return range;
    }

    void reference(Reference& r) const override {
        const cv::Mat levels = luma_levels(r[src], r.info(src).depth);
        const cv::Mat shown = shown_levels(r, src, levels);
        const double cut =
            shown.empty() ? 0
                          : cv::threshold(shown, cv::Mat(shown.size(), shown.type()), 0, 1, cv::THRESH_OTSU);
        r[dst] = joined(cv::Mat_<double>(cv::Mat(levels > cut)) / 255, alpha_of(r[src]), r.info(dst).layout);
        r[found] = cv::Mat_<double>(1, 1, cut);
        if (shown.empty()) return;
        const cv::Range range = rivals(shown, cvRound(cut));
        if (!range.empty()) magnify(r, found, HUGE_VAL);
        leave_undecided(r, dst, (levels > range.start) & (levels <= range.end));
    }

    Tolerance tolerance(const Stage& /*stage*/) const override { return exact; }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        if (input.type() != CV_8U && input.type() != CV_16U) return false;
        cv::threshold(input, output, 0, white(stage.info(src).depth), cv::THRESH_OTSU);
        return true;
    }
};
PIXVET_FILTER(Otsu, "otsu", "Makes each pixel black or white, at the level that Otsu's method finds");

}  // namespace pixvet::filters
