#include <opencv2/imgproc.hpp>

#include "samples.hpp"

namespace pixvet::filters {

struct Label : Filter, GivesNumbers {
    enum class Neighbours { four = 0, eight = 1 };

    ReadOnlyImage src{this, "src", ReadOnlyImage::gray};
    WriteOnlyImage dst{this, "dst", [this](const Stage& stage) {
                           return ImageInfo{stage.info(src).size, Layout::gray, Depth::f32};
                       }};
    WriteOnlyArray count{this, "count", array_of<int>()};
    WriteOnlyArray areas{
        this, "areas", [this](const Stage& stage) { return array_of<int>(listed(stage)); }, {.rows = &count}};
    WriteOnlyArray boxes{this,
                         "boxes",
                         [this](const Stage& stage) { return array_of<int>(listed(stage), 4); },
                         {.rows = &count}};
    WriteOnlyArray centres{this,
                           "centres",
                           [this](const Stage& stage) { return array_of<float>(listed(stage), 2); },
                           {.rows = &count}};
    Param<Neighbours> connectivity{this,
                                   "connectivity",
                                   Neighbours::eight,
                                   {"4", "8"},
                                   "With 8, pixels that touch at a corner are joined too"};
    Param<int> most{this, "most", 65536, {1, 1 << 24}, "The regions that the lists have room for"};
    MaskReader mask{this};
    Kernel find_runs{this, "measure/label.cl", "find_runs"};
    Kernel join_runs{this, "measure/label.cl", "join_runs"};
    Kernel rank_roots{this, "measure/label.cl", "rank_roots"};
    Kernel count_regions{this, "measure/label.cl", "count_regions"};
    Kernel paint{this, "measure/label.cl", "paint_regions"};
    Kernel describe{this, "measure/label.cl", "describe_regions"};
    Definition definition{this,
                          "A region is made of pixels that are neither black nor hidden. They are numbered "
                          "from 1 in the order of their "
                          "first pixels, and the result has these numbers in floats, which are exact up to "
                          "16777216. Keep those in a TIFF or a .npy file: with 8 or 16 bits, every region is "
                          "white. A box is left, top, width and height, and a "
                          "centre is the mean x and y."};
    Examples examples{this, {"4:3", "8"}};

    int listed(const Stage& stage) const {
        const Size size = stage.info(src).size;
        return static_cast<int>(
            std::min<std::int64_t>(stage[most], (std::int64_t{size.width} * size.height + 1) / 2));
    }

    void plan(Plan& plan) const override {
        const Size size = plan.info(src).size, runs{(size.width + 1) / 2, size.height};
        const Temporary edges = plan.temporary({size, Layout::gray, Depth::f32});
        const Temporary links = plan.temporary({runs, Layout::gray, Depth::f32});
        const Temporary ranks = plan.temporary({runs, Layout::gray, Depth::f32});
        const Scratch lengths = plan.scratch<std::uint32_t>(size.height),
                      before = plan.scratch<std::uint32_t>(size.height);
        const Scratch sums = plan.scratch<std::uint32_t>(std::size_t{4} * listed(plan));
        const auto by_rows = [&](Pass& pass) -> Pass& {
            return pass.bind("nodes", links).bind("lengths", lengths).over({1, size.height}, {1, 16});
        };
        by_rows(mask.launch(plan, src, find_runs)).bind("edges", edges);
        by_rows(plan.launch(join_runs)).bind("edges", edges);
        by_rows(plan.launch(rank_roots)).bind("ranks", ranks).bind("before", before);
        plan.launch(count_regions).bind("before", before).over({1, 1}, {1, 1});
        by_rows(plan.launch(paint))
            .bind("edges", edges)
            .bind("ranks", ranks)
            .bind("before", before)
            .bind("sums", sums)
            .bind("listed", listed(plan));
        plan.launch(describe).bind("sums", sums).bind("listed", listed(plan)).over({listed(plan), 1});
    }

    int neighbours(const Stage& stage) const { return stage[connectivity] == Neighbours::four ? 4 : 8; }

    void reference(Reference& r) const override {
        cv::Mat_<int> labels, stats;
        cv::Mat_<double> middles;
        std::vector<int> numbers(
            cv::connectedComponentsWithStats(MaskReader::of(r, src), labels, stats, middles, neighbours(r)));
        cv::Mat_<double> table = cv::Mat::zeros(listed(r), 7, CV_64F);
        int found = 0;
        for (int& label : labels) {
            if (label != 0 && numbers[label] == 0) {
                if (found < table.rows) {
                    stats.row(label).convertTo(table.row(found).colRange(0, 5), CV_64F);
                    middles.row(label).copyTo(table.row(found).colRange(5, 7));
                }
                numbers[label] = ++found;
            }
            label = numbers[label];
        }
        labels.convertTo(r[dst], CV_64F);
        r[count] = cv::Mat_<double>(1, 1, static_cast<double>(found));
        r[boxes] = table.colRange(0, 4).clone();
        r[areas] = table.col(cv::CC_STAT_AREA).t();
        r[centres] = table.colRange(5, 7).clone();
        for (const WriteOnlyImage* whole :
             std::initializer_list<const WriteOnlyImage*>{&dst, &count, &boxes, &areas})
            magnify(r, *whole, 0);
    }

    // A centre is a quotient, of 2.5 ulps, of two rounded sums.
    Tolerance tolerance(const Stage& /*stage*/) const override { return roundings(7); }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        if (input.type() != CV_8U) return false;
        cv::Mat stats, middles;
        cv::connectedComponentsWithStats(input, output, stats, middles, neighbours(stage));
        return true;
    }
};
PIXVET_FILTER(Label, "label", "Numbers the regions of a mask, and measures each one's area, box and centre");

}  // namespace pixvet::filters
