#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct Demosaic : Filter, NeedsWhite, CountsCodeValues {
    enum class Pattern { rggb = 0, grbg = 1, gbrg = 2, bggr = 3 };

    ReadOnlyImage src{this, "src", ReadOnlyImage::gray};
    WriteOnlyImage dst{this, "dst", [this](const Stage& stage) {
                           if (brightest(stage) <= stage[black])
                               throw InputError("white must be above black");
                           return ImageInfo{stage.info(src).size, Layout::rgb, stage.info(src).depth};
                       }};
    Param<Pattern> pattern{this,
                           "pattern",
                           Pattern::rggb,
                           {"rggb", "grbg", "gbrg", "bggr"},
                           "The colours of the first two rows' first two pixels"};
    Param<float> black{this, "black", 0, {0, 65535}, "The code value of no light"};
    Param<float> full{
        this, "white", 0, {1, 65535}, "That of full light; 0 means the greatest that the bits hold"};
    Param<int> bits{this, "bits", 0, {8, 16}, "Those that the sensor fills, such as 10 or 12; 0 means all"};
    Kernel kernel{this, "video/demosaic.cl"};
    HiddenColourEraser eraser{this};
    Definition definition{this,
                          "This is the linear method of Malvar, He and Cutler, in which the slope of a "
                          "pixel's own colour corrects "
                          "the two others. The result runs from black to white at the input's depth, and has "
                          "no white balance or curve."};
    Examples examples{this, {"grbg", "bggr:64:bits=10", "rggb"}};

    double brightest(const Stage& stage) const {
        return stage[full] > 0   ? stage[full]
               : stage[bits] > 0 ? (1 << stage[bits]) - 1
                                 : white(stage.info(src).depth);
    }
    double gain(const Stage& stage) const {
        return white(stage.info(src).depth) / (brightest(stage) - stage[black]);
    }
    double offset(const Stage& stage) const { return stage[black] / (brightest(stage) - stage[black]); }

    std::string for_scaled_input(const Stage& stage, int stated_white) const override {
        const double top = white(stage.info(src).depth);
        const double given = stage[full] > 0 || stage[bits] > 0 ? brightest(stage) : stated_white;
        return concat("demosaic=", choice_name(stage, pattern), ":",
                      std::to_string(stage[black] * top / stated_white), ":",
                      std::to_string(given * top / stated_white));
    }

    void plan(Plan& plan) const override {
        if (eraser.add_to(plan)) return;
        const int red = static_cast<int>(plan[pattern]);
        plan.launch(kernel)
            .bind("red", std::array{red % 2, red / 2})
            .bind("gain", static_cast<float>(gain(plan)))
            .bind("offset", static_cast<float>(offset(plan)));
    }

    void reference(Reference& r) const override {
        using Weights = cv::Matx<double, 5, 5>;
        constexpr std::array<double, 25> green{0, 0,  -1, 0, 0, 0, 0, 2, 0, 0,  -1, 2, 4,
                                               2, -1, 0,  0, 2, 0, 0, 0, 0, -1, 0,  0};
        constexpr std::array<double, 25> in_row{0, 0,  .5, 0,  0, 0,  -1, 0, -1, 0,  -1, 4, 5,
                                                4, -1, 0,  -1, 0, -1, 0,  0, 0,  .5, 0,  0};
        constexpr std::array<double, 25> opposite{0, 0,    -1.5, 0, 0, 0, 2, 0, 2, 0,    -1.5, 0, 6,
                                                  0, -1.5, 0,    2, 0, 2, 0, 0, 0, -1.5, 0,    0};
        const cv::Mat raw = colours_of(without_hidden_colour(r, src)) * gain(r) - offset(r);
        const auto weighed = [&](const Weights& eighths) -> cv::Mat {
            return in_strips(raw, 2, Border::reflect101, [&](const cv::Mat& strip, cv::Mat& result) {
                cv::filter2D(strip, result, -1, eighths * 0.125);
            });
        };
        const cv::Mat_<double> own = raw, across = weighed(Weights(in_row.data())),
                               down = weighed(Weights(in_row.data()).t()),
                               cross = weighed(Weights(green.data())),
                               corners = weighed(Weights(opposite.data()));
        const std::string tile = choice_name(r, pattern);
        cv::Mat_<cv::Vec3d> result(raw.size());
        result.forEach([&](cv::Vec3d& rgb, const int* at) {
            const char here = tile[at[0] % 2 * 2 + at[1] % 2], beside = tile[at[0] % 2 * 2 + 1 - at[1] % 2];
            for (int c = 0; c < 3; ++c) {
                const char wanted = "rgb"[c];
                rgb[c] = (wanted == here     ? own
                          : wanted == 'g'    ? cross
                          : here != 'g'      ? corners
                          : wanted == beside ? across
                                             : down)(at[0], at[1]);
            }
        });
        r[dst] = result;
    }

    // The weights' magnitudes add up to 2.5. A value has a read of 1.5 ulps, up to six sums and products, and
    // four for the levels.
    Tolerance tolerance(const Stage& stage) const override {
        return roundings(13 * 2.5 * gain(stage) + 2 * offset(stage));
    }
};
PIXVET_FILTER(Demosaic, "demosaic", "Makes RGB of a sensor's Bayer mosaic");

}  // namespace pixvet::filters
