#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct Box : Filter {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    Param<int> size{this, "size", 3, {1, 601}, "The side of the square"};
    BorderParam border{this};
    Definition definition{this, "An even square has its extra pixels above and to the left."};
    Examples examples{this, {"5", "4", "35", "11"}};

    void plan(Plan& plan) const override {
        const std::vector weights(plan[size], 1.0f / static_cast<float>(plan[size]));
        plan.reduce(WindowSum{weights, weights}, plan[border]);
    }

    void reference(Reference& r) const override {
        const auto [values, factors] = weighed_mean(r[src], r.info(src), r[size] / 2, r[border],
                                                    [&](const cv::Mat& strip, cv::Mat& result) {
                                                        cv::blur(strip, result, {r[size], r[size]});
                                                    });
        r[dst] = values;
        magnify(r, dst, factors);
    }

    // In each pass: the weight, its products, and an addition for each tap but the first.
    Tolerance tolerance(const Stage& stage) const override {
        return roundings(2 * (stage[size] + 1) + weighing_roundings(stage.info(src)));
    }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        if (stage[border] == Border::wrap) return false;
        cv::blur(input, output, {stage[size], stage[size]}, {-1, -1}, opencv_border(stage[border]));
        return true;
    }
};
PIXVET_FILTER(Box, "box", "Blurs by taking the mean of a square");

}  // namespace pixvet::filters
