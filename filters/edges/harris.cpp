#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct Harris : Filter {
    ReadOnlyImage src{this, "src", ReadOnlyImage::gray};
    WriteOnlyImage dst{this, "dst", like(src)};
    Param<int> size{this, "size", 3, {1, 31}, "The side of the square over which slopes are gathered"};
    Param<float> k{this, "k", 0.04f, {0, 0.25}, "How much a plain edge counts against a corner"};
    Param<float> gain{
        this, "gain", 100, {0.001, 1e6}, "What the response is multiplied by, so that integers can hold it"};
    BorderParam border{this};
    Kernel products{this, "edges/harris.cl", "harris_products"};
    Kernel kernel{this, "edges/harris.cl", "harris"};
    HiddenColourEraser eraser{this};
    Definition definition{this,
                          "In floats and with a gain of 1, this is cv::cornerHarris. Edges are negative, "
                          "which integers show as black."};
    Examples examples{this, {"2:0.06:30", "3:0.04:400"}};

    void plan(Plan& plan) const override {
        if (eraser.add_to(plan)) return;
        const ImageInfo plane{plan.info(src).size, Layout::gray, Depth::f32};
        Pass& first = plan.launch(products);
        std::map<std::string, Temporary> means;
        for (const char* name : {"xx", "xy", "yy"}) {
            const Temporary product = plan.temporary(plane);
            first.bind(name, product);
            plan.run(concat("box=", plan[size], ":", choice_name(plan, border)))
                .bind("in", product)
                .bind("out", means[name] = plan.temporary(plane));
        }
        Pass& last = plan.launch(kernel);
        for (const auto& [name, mean] : means) last.bind(name, mean);
    }

    // cv::cornerHarris takes no doubles.
    void reference(Reference& r) const override {
        const auto slope = [&](int x) {
            return in_strips(colours_of(without_hidden_colour(r, src)), 1, r[border],
                             [&](const cv::Mat& strip, cv::Mat& result) {
                                 cv::Sobel(strip, result, CV_64F, x, 1 - x, 3, 0.25);
                             });
        };
        const auto mean = [&](const cv::Mat& image) {
            return in_strips(image, r[size] / 2, r[border], [&](const cv::Mat& strip, cv::Mat& result) {
                cv::blur(strip, result, {r[size], r[size]});
            });
        };
        const cv::Mat gx = slope(1), gy = slope(0), a = mean(gx.mul(gx)), b = mean(gx.mul(gy)),
                      c = mean(gy.mul(gy));
        const cv::Mat trace = a + c;
        r[dst] = joined(r.value(gain) * (a.mul(c) - b.mul(b) - r.value(k) * trace.mul(trace)),
                        alpha_of(r[src]), r.info(dst).layout);
        // The response is of the fourth degree, so an error in a slope is multiplied by the cube of its size.
        cv::Mat cube;
        cv::pow(cv::abs(trace) + 1e-9, 1.5, cube);
        magnify(r, dst, repeated(r.value(gain) * cube, r[dst].channels()));
    }

    // A slope is off by 8 roundings, and is a factor four times. Two means, as in box, are factors of terms
    // of up to 3/4 of the trace squared, whose root is up to 2 sqrt(2); the last products and sums add 4 to
    // those.
    Tolerance tolerance(const Stage& stage) const override {
        return roundings(32 + 2.2 * (4 * (stage[size] + 1) + 4));
    }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        if ((input.type() != CV_8U && input.type() != CV_32F) || stage[border] == Border::wrap) return false;
        cv::cornerHarris(input, output, stage[size], 3, stage.value(k), opencv_border(stage[border]));
        return true;
    }
};
PIXVET_FILTER(Harris, "harris", "Shows corners as Harris's response");

}  // namespace pixvet::filters
