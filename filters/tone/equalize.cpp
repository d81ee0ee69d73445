#include <algorithm>
#include <numeric>
#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

#include "histogram.hpp"

namespace pixvet::filters {

struct Equalize : Filter, NeedsWhite {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    Histogram histogram{this};
    Kernel curve{this, "tone/equalize.cl", "equalize_curve"};
    Kernel kernel{this, "tone/equalize.cl", "equalize"};
    Definition definition{this,
                          "Gray is as cv::equalizeHist gives it. In colour, luma is equalised, and R, G and "
                          "B all move by as much. Floats are counted in 65536 steps from black to white."};

    void plan(Plan& plan) const override {
        const ImageInfo& info = plan.info(src);
        const Scratch shifts = plan.scratch<float>(top_level(info.depth) + 1);
        const int items = plan.target() == Target::gpu ? 256 : 2;
        histogram.survey(plan, info, curve)
            .bind("shifts", shifts)
            .bind("each", (top_level(info.depth) + 1) / items)
            .over({items, 1});
        bind_levels(plan.launch(kernel), info)
            .bind("shifts", shifts)
            .bind("colours", colour_mask(info.layout));
    }

    // cv::equalizeHist takes only 8 bits, and rounds.
    void reference(Reference& r) const override {
        const cv::Mat levels = luma_levels(r[src], r.info(src).depth);
        const cv::Mat shown = shown_levels(r, src, levels);
        if (shown.empty()) return r[src].copyTo(r[dst]);
        std::vector<double> ranks = count_levels(shown);
        std::partial_sum(ranks.begin(), ranks.end(), ranks.begin());
        const double first = *std::ranges::upper_bound(ranks, 0.0);
        if (first == ranks.back()) return r[src].copyTo(r[dst]);
        cv::Mat_<double> wanted = levels;
        wanted.forEach([&](double& level, const int*) {
            level = std::max(ranks[cvRound(level)] - first, 0.0) / (ranks.back() - first) *
                    top_level(r.info(src).depth);
        });
        r[dst] = with_luma(r[src], levels, wanted);
    }

    // Two quotients of 2.5 ulps, two counts that become floats, a difference, and a sum of up to 2.
    Tolerance tolerance(const Stage& /*stage*/) const override { return roundings(15); }

    bool call_opencv(const Stage& /*stage*/, cv::InputArray input, cv::OutputArray output) const override {
        if (input.type() != CV_8U) return false;
        cv::equalizeHist(input, output);
        return true;
    }
};
PIXVET_FILTER(Equalize, "equalize", "Spreads the tones evenly over the whole range");

}  // namespace pixvet::filters
