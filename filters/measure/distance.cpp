#include <opencv2/imgproc.hpp>

#include "samples.hpp"

namespace pixvet::filters {

struct Distance : Filter, GivesNumbers {
    ReadOnlyImage src{this, "src", ReadOnlyImage::gray};
    WriteOnlyImage dst{this, "dst", [this](const Stage& stage) {
                           return ImageInfo{stage.info(src).size, Layout::gray, Depth::f32};
                       }};
    MaskReader mask{this};
    Kernel in_columns{this, "measure/distance.cl", "distance_in_columns"};
    Kernel in_rows{this, "measure/distance.cl", "distance_in_rows"};
    Definition definition{
        this,
        "The distance is exact and Euclidean, in pixels, and is infinite if no pixel is black or hidden. "
        "The result has floats: keep them in a TIFF or a .npy file, or scale them, as by "
        "convolve=1:scale=0.01."};

    void plan(Plan& plan) const override {
        const Size size = plan.info(src).size;
        const Temporary gaps = plan.temporary({size, Layout::gray, Depth::f32});
        const Temporary hulls = plan.temporary({size, Layout::gray, Depth::f32});
        const int span = plan.target() == Target::gpu ? 1 : 256;
        mask.launch(plan, src, in_columns)
            .bind("gaps", gaps)
            .bind("span", span)
            .over({(size.width - 1) / span + 1, 1}, {span == 1 ? 32 : 1, 1});
        plan.launch(in_rows).bind("gaps", gaps).bind("hulls", hulls).over({1, size.height}, {1, 16});
    }

    // cv::distanceTransform keeps its squares in floats, which stop at 2^24.
    void reference(Reference& r) const override {
        const cv::Mat set = MaskReader::of(r, src);
        cv::Mat_<double> down(set.size(), HUGE_VAL), result(set.size(), HUGE_VAL);
        down.setTo(0, set == 0);
        for (int y = 1; y < set.rows; ++y) down.row(y) = cv::min(down.row(y), cv::Mat(down.row(y - 1) + 1));
        for (int y = set.rows - 1; y > 0; --y)
            down.row(y - 1) = cv::min(down.row(y - 1), cv::Mat(down.row(y) + 1));
        if (cv::countNonZero(set) < set.rows * set.cols)
            result.forEach([&](double& nearest, const int* at) {
                for (int step = 0; step < set.cols && 1.0 * step * step < nearest; ++step)
                    for (const int x : {at[1] - step, at[1] + step})
                        if (x >= 0 && x < set.cols)
                            nearest = std::min(nearest, 1.0 * step * step + down(at[0], x) * down(at[0], x));
                nearest = std::sqrt(nearest);
            });
        r[dst] = result;
        magnify(r, dst, cv::Mat(cv::min(result, 0x1p21)));
    }

    // Of the distance itself: its square is rounded, and the root has 3 ulps.
    Tolerance tolerance(const Stage& /*stage*/) const override { return roundings(7); }

    bool call_opencv(const Stage& /*stage*/, cv::InputArray input, cv::OutputArray output) const override {
        if (input.type() != CV_8U) return false;
        cv::distanceTransform(input, output, cv::DIST_L2, cv::DIST_MASK_PRECISE);
        return true;
    }
};
PIXVET_FILTER(Distance, "distance", "Gives each pixel of a mask its distance from the nearest black one");

}  // namespace pixvet::filters
